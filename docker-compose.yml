# Production: copy .env.example to .env, fill it in, and see docs/operators.md.
name: foretally

x-foretally: &foretally
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local
  environment:
    FORETALLY_URL: ${FORETALLY_URL:?set it in .env to the address that people will use}
    FORETALLY_SECRET_KEY: ${FORETALLY_SECRET_KEY:?set it in .env to the output of openssl rand -hex 32}
    DATABASE_URL: postgres://foretally:${POSTGRES_PASSWORD}@postgres:5432/foretally
    REDIS_URL: redis://:${REDIS_PASSWORD}@redis:6379/0
    # A proxy on the host reaches the published port through this network's gateway.
    FORETALLY_TRUSTED_PROXIES: ${FORETALLY_TRUSTED_PROXIES:-${FORETALLY_SUBNET:-172.29.83.0/24}}
    FORETALLY_SITE_NAME: ${FORETALLY_SITE_NAME:-}
    EMAIL_URL: ${EMAIL_URL:-}
    FORETALLY_MAIL_FROM: ${FORETALLY_MAIL_FROM:-}
    FORETALLY_API_RATE: ${FORETALLY_API_RATE:-}
    FORETALLY_LOG_LEVEL: ${FORETALLY_LOG_LEVEL:-}

x-long-running: &long-running
  <<: *foretally
  restart: unless-stopped
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

services:
  migrate:
    <<: *foretally
    command: [migrate, --no-input]
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *long-running
    command:
      [serve, --no-worker, --host, 0.0.0.0, --port, "8000", --processes, "${FORETALLY_WEB_PROCESSES:-2}"]
    # On loopback only: whoever can reach this port is trusted as a proxy.
    ports: ["127.0.0.1:${FORETALLY_PORT:-8000}:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import *; build_opener(ProxyHandler({})).open("http://127.0.0.1:8000/healthz")
      interval: 10s
      timeout: 5s
      start_period: 30s

  worker:
    <<: *long-running
    command: [worker]
    deploy:
      replicas: ${FORETALLY_WORKERS:-1}
    healthcheck:
      test: [CMD, foretally, worker, --check]
      interval: 30s
      timeout: 20s
      start_period: 30s

  postgres:
    image: postgres:17
    # Keepalives free the locks of a client that has vanished.
    command: [postgres, -c, max_connections=200, -c, tcp_keepalives_idle=10, -c, tcp_keepalives_interval=2]
    restart: unless-stopped
    logging: *logging
    shm_size: 256mb
    environment:
      POSTGRES_USER: foretally
      POSTGRES_DB: foretally
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to the output of openssl rand -hex 32}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # By TCP, since the image first runs a temporary server on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, foretally]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    # It holds only messages that are sent again if lost, so it needs no volume.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    restart: unless-stopped
    logging: *logging
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env to the output of openssl rand -hex 32}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s

volumes:
  database:

networks:
  default:
    ipam:
      config:
        - subnet: ${FORETALLY_SUBNET:-172.29.83.0/24}
