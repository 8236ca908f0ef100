# Two targets: `mailwright`, the default, and `forms`, which adds the browser. Build from the repository's root.
# Debian keeps only the newest version of a package, so a pinned one would soon be gone.
# hadolint global ignore=DL3008

FROM python:3.11.16-slim-bookworm AS base


FROM base AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
WORKDIR /source
# As constraints, the lock pins every version and leaves out the development tools.
COPY pyproject.toml requirements.lock ./
RUN uv venv /opt/mailwright \
    && uv pip install --python /opt/mailwright --requirements pyproject.toml --all-extras --constraints requirements.lock
COPY . .
RUN uv pip install --python /opt/mailwright --no-deps .


FROM base AS system
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini \
        tesseract-ocr tesseract-ocr-deu tesseract-ocr-rus tesseract-ocr-ukr tesseract-ocr-heb \
        libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-noto-core \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /tmp --no-create-home mailwright \
    && install --directory --owner mailwright --group mailwright /data
# Only /data and /tmp are written to. The home lies below /data, because a mount point may belong to root.
ENV PATH=/opt/mailwright/bin:$PATH
ENV MAILWRIGHT_HOME=/data/home XDG_CACHE_HOME=/data/cache MAILWRIGHT_HTTP_HOST=0.0.0.0 MAILWRIGHT_HTTP_PORT=8000
WORKDIR /data
EXPOSE 8000
# tini reaps what the browser leaves behind, and lets SIGTERM end a process that is still starting.
ENTRYPOINT ["tini", "--", "mailwright"]
CMD ["run"]


FROM system AS forms
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/mailwright /opt/mailwright
USER 10001:10001


FROM system AS mailwright
COPY --from=build /opt/mailwright /opt/mailwright
USER 10001:10001
