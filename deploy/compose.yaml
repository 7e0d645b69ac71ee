# Put TRIKON_PUBLIC_URL and POSTGRES_PASSWORD in deploy/.env, and nginx.conf in front of port 8000.
name: trikon

x-trikon: &trikon
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  init: true
  restart: unless-stopped
  volumes: [home:/var/lib/trikon]
  environment:
    TRIKON_PUBLIC_URL: ${TRIKON_PUBLIC_URL:?Set it to the address of the site}
    DATABASE_URL: postgres://trikon:${POSTGRES_PASSWORD:?Choose one, of letters and digits}@postgres/trikon
    REDIS_URL: redis://redis:6379/0
    # The proxy reaches a container from Docker's own address. The port is open to this machine alone.
    FORWARDED_ALLOW_IPS: "*"
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *trikon
    command: trikon serve --host 0.0.0.0 --workers 2
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s

  worker:
    <<: *trikon
    command: celery -A league.site worker --concurrency 2

  beat:
    <<: *trikon
    command: celery -A league.site beat

  postgres:
    image: postgres:15
    restart: unless-stopped
    volumes: [database:/var/lib/postgresql/data]
    environment:
      POSTGRES_USER: trikon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, trikon]
      interval: 2s
      retries: 30

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in Redis needs to be kept.
    command: [redis-server, --save, ""]

volumes:
  home:
  database:
