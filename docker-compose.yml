# First `deploy/secrets.sh`, then `docker compose up --detach --build`. See docs/guides/deploying.md.
name: mailwright

x-container: &container
  profiles: [services]
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}  # The default driver never rotates its files.

x-patience: &patience
  interval: 10s
  timeout: 10s
  start_period: 2m

x-service: &service
  <<: *container
  build: {context: ., dockerfile: deploy/Dockerfile, target: mailwright}
  env_file: [{path: .env, required: false}]  # If it is missing, the passwords below say what to do.
  environment:
    OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-http://jaeger:4318}
  read_only: true
  cap_drop: [ALL]
  tmpfs: [/tmp]
  volumes: ["shared:/data"]
  stop_grace_period: 45s
  healthcheck:
    <<: *patience
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
  depends_on:
    migrate: {condition: service_completed_successfully}
    rabbitmq: {condition: service_healthy}
    qdrant: {condition: service_healthy}
    redis: {condition: service_healthy}

x-with-browser: &with-browser {context: ., dockerfile: deploy/Dockerfile, target: forms}

services:
  ingest: {<<: *service, command: [run, ingest]}
  embed: {<<: *service, command: [run, embed]}
  triage: {<<: *service, command: [run, triage]}
  enrich: {<<: *service, command: [run, enrich]}
  retrieve: {<<: *service, command: [run, retrieve]}
  compose: {<<: *service, command: [run, compose]}
  notify: {<<: *service, command: [run, notify]}
  assistant: {<<: *service, command: [run, assistant]}
  send: {<<: *service, command: [run, send]}
  forms:
    <<: *service
    build: *with-browser
    command: [run, forms]
    volumes: [/data]  # It opens strangers' pages, so it shares no files.

  migrate:
    <<: *service
    command: [migrate]
    restart: "no"
    healthcheck: {disable: true}
    depends_on:
      postgres: {condition: service_healthy}

  single:
    <<: *service
    profiles: [single]
    build: *with-browser
    command: [run]
    environment:  # Empty counts as unset.
      MAILWRIGHT_DATABASE_URL: ""
      MAILWRIGHT_BROKER_URL: ""
      MAILWRIGHT_QDRANT_URL: ""
      MAILWRIGHT_REDIS_URL: ""
    volumes: ["single:/data"]
    depends_on: {}

  postgres:
    <<: *container
    image: postgres:18.6-trixie
    command: [-c, max_connections=400]  # A process holds about ten.
    environment:
      POSTGRES_USER: mailwright
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/secrets.sh}
      POSTGRES_INITDB_ARGS: --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes: ["postgres:/var/lib/postgresql"]
    stop_grace_period: 1m
    healthcheck:
      <<: *patience
      # Over TCP, because on the first start a temporary server answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, mailwright]

  rabbitmq:
    <<: *container
    image: rabbitmq:4.2.5
    hostname: rabbitmq  # It files its data under this name.
    environment:
      RABBITMQ_DEFAULT_USER: mailwright
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD:?run deploy/secrets.sh}
    volumes: ["rabbitmq:/var/lib/rabbitmq"]
    stop_grace_period: 1m
    healthcheck:
      <<: *patience
      # An early rabbitmq-diagnostics would write a cookie that the server cannot read.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/5672"]

  qdrant:
    <<: *container
    image: qdrant/qdrant:v1.20.2-unprivileged
    environment:
      QDRANT__SERVICE__API_KEY: ${MAILWRIGHT_QDRANT_API_KEY:?run deploy/secrets.sh}
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["qdrant:/qdrant/storage"]
    healthcheck:
      <<: *patience
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/6333"]  # The image has no HTTP client.

  redis:
    <<: *container
    image: redis:8.8.0
    command: [
      redis-server, --requirepass, "${REDIS_PASSWORD:?run deploy/secrets.sh}",
      --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru,
    ]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run deploy/secrets.sh}
    healthcheck:
      <<: *patience
      test: [CMD, redis-cli, -e, ping]

  prometheus:
    <<: *container
    image: prom/prometheus:v3.13.4
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]
    healthcheck:
      <<: *patience
      test: [CMD, wget, -qO-, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *container
    image: grafana/grafana:13.1.3
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/secrets.sh}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/pipeline.json
      # It would call home in all these ways.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    healthcheck:
      <<: *patience
      test: [CMD, wget, -qO-, "http://127.0.0.1:3000/api/health"]

  jaeger:
    <<: *container
    image: jaegertracing/jaeger:2.20.0
    mem_limit: 1g  # It keeps traces in memory.
    ports: ["127.0.0.1:16686:16686"]
    healthcheck:
      <<: *patience
      test: [CMD, wget, -qO-, "http://127.0.0.1:13133/status"]

volumes:
  shared:
  single:
  postgres:
  rabbitmq:
  qdrant:
  prometheus:
  grafana:
