# From the top of the checkout: docker build --file deploy/Dockerfile --tag trikon .
FROM python:3.11-slim
RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt /source
RUN useradd --system --create-home --home-dir /var/lib/trikon trikon
USER trikon
WORKDIR /var/lib/trikon
ENV TRIKON_HOME=/var/lib/trikon PYTHONUNBUFFERED=1
VOLUME /var/lib/trikon
EXPOSE 8000
CMD ["trikon", "serve", "--host", "0.0.0.0"]
