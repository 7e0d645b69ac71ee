"""nginx with TLS on loopback, as it stands in front of a tunnel."""

import os
import shutil
import ssl
import subprocess

from tests.harness.processes import Process, free_port, wait_until

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


class TlsProxy:
    """`url` passes streams on as they come, and `buffering_url` holds them back. Both lead to `target`."""

    def __init__(self, folder):
        self.target, ports = free_port(), (free_port(), free_port())
        self.url, self.buffering_url = (f"https://127.0.0.1:{port}" for port in ports)
        self.certificate = folder / "cert.pem"
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem"
        request += " -out cert.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
        self.tls = ssl.create_default_context(cafile=self.certificate)
        # Like some tunnels, it puts its own target in Host.
        servers = "".join(
            f"""server {{ listen 127.0.0.1:{port} ssl; location / {{ {extra}
                proxy_pass http://127.0.0.1:{self.target}; proxy_http_version 1.1;
                proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
                proxy_set_header X-Forwarded-Proto https; }} }}"""
            for port, extra in zip(
                ports,
                (
                    "",
                    "proxy_ignore_headers X-Accel-Buffering; postpone_output 64k;"
                    " proxy_buffer_size 256k; proxy_buffers 4 256k;",
                ),
                strict=True,
            )
        )
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        spools = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            f"""daemon off; pid nginx.pid; {"user root;" if os.geteuid() == 0 else ""} events {{}}
            http {{ access_log off; ssl_certificate cert.pem; ssl_certificate_key key.pem;
            {spools} {servers} }}"""
        )
        self.process = Process([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder / "log")
        wait_until(lambda: (folder / "nginx.pid").exists() or self.process.popen.poll() is not None, "nginx")
        assert self.process.popen.poll() is None, self.process.output
