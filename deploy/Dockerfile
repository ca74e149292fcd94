FROM python:3.11.13-slim-bookworm AS build
RUN python -m venv /opt/afoot
COPY deploy/requirements.txt /tmp/
RUN /opt/afoot/bin/pip install --no-cache-dir --disable-pip-version-check --requirement /tmp/requirements.txt
# gpu.yml names ONNX Runtime for CUDA here. It shares its files with the CPU's, which must go first.
ARG CUDA_PACKAGES=""
RUN if [ -n "$CUDA_PACKAGES" ]; then set -f \
    && /opt/afoot/bin/pip uninstall --yes onnxruntime \
    && /opt/afoot/bin/pip install --no-cache-dir --disable-pip-version-check $CUDA_PACKAGES; fi
# realsense.yml names pyrealsense2 here. Its system libraries are installed below.
ARG REALSENSE=""
RUN if [ -n "$REALSENSE" ]; then /opt/afoot/bin/pip install --no-cache-dir --disable-pip-version-check "$REALSENSE"; fi
COPY . /tmp/afoot
RUN /opt/afoot/bin/pip install --no-cache-dir --disable-pip-version-check --no-deps /tmp/afoot

FROM python:3.11.13-slim-bookworm
# A new volume takes its owner from the folder that it covers. The host's time zone is mounted on /etc/localtime,
# which as a link would lead it onto the zone file for UTC.
RUN useradd --uid 10001 --home-dir /tmp --no-create-home afoot \
    && install --directory --owner afoot /data /models /run/broker-login /run/grafana-login \
    && rm -f /etc/localtime
ARG REALSENSE=""
RUN if [ -n "$REALSENSE" ]; then apt-get update \
    && apt-get install --yes --no-install-recommends libudev1 libusb-1.0-0 && rm -r /var/lib/apt/lists; fi
COPY --from=build /opt/afoot /opt/afoot
COPY deploy/make_secrets.py /opt/
ENV PATH=/opt/afoot/bin:$PATH \
    PYTHONSAFEPATH=1 \
    AFOOT_BROKER_URL_FILE=/run/broker-login/url \
    AFOOT_DATA_DIR=/data \
    AFOOT_DEMO=true \
    AFOOT_HOST=0.0.0.0 \
    AFOOT_METRICS=0.0.0.0:9420 \
    AFOOT_MODELS=/models \
    AFOOT_PORT=8420
WORKDIR /config
USER 10001
CMD ["afoot", "--help"]
