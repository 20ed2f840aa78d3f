# docs/deployment.md says what to put in .env.
name: evalsite

x-evalsite: &evalsite
  build: { context: .., dockerfile: deploy/Dockerfile }
  env_file: .env
  environment:
    DATABASE_URL: postgres://evalsite:${POSTGRES_PASSWORD:?}@postgres/evalsite
    CELERY_BROKER_URL: redis://redis/0
  volumes: [data:/data]
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *evalsite
    command: serve --web-only --host 0.0.0.0
  worker:
    <<: *evalsite
    command: worker
  scheduler:
    <<: *evalsite
    command: scheduler
  gpu-worker:
    <<: *evalsite
    build: { context: .., dockerfile: deploy/Dockerfile, args: { EXTRAS: "[models]" } }
    command: worker --queue gpu
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: evalsite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck: { test: pg_isready -h 127.0.0.1 -U evalsite, interval: 5s }
    restart: unless-stopped
  redis:
    image: redis:7
    command: redis-server --save ""
    restart: unless-stopped
  proxy:
    image: caddy:2
    environment:
      EVALSITE_URL: ${EVALSITE_URL:?}
    ports: ["80:80", "443:443"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    restart: unless-stopped

volumes: { data: {}, postgres: {}, certificates: {} }
