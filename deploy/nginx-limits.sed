# For /etc/nginx/nginx.conf, the only file that may hold these two settings. It is safe to apply twice.
/^\s*worker_rlimit_nofile /d
s/^\s*events\s*\{/worker_rlimit_nofile 16384;\n&/
s/worker_connections [0-9]+/worker_connections 8192/
