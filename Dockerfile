# Untried: this image has never been built. The same wheel and settings are tested without Docker.
FROM python:3.11-slim

# On Linux the default PyTorch wheel brings gigabytes of CUDA. Pass the address of PyTorch's
# CPU index to leave that out: docker build --build-arg TORCH_INDEX=…
ARG TORCH_INDEX=
WORKDIR /src
COPY constraints.txt .
RUN pip install --no-cache-dir --constraint constraints.txt ${TORCH_INDEX:+--extra-index-url $TORCH_INDEX} torch
COPY . .
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --create-home munshi \
    && install --directory --owner munshi /data

USER munshi
WORKDIR /data
ENV MUNSHI_HOME=/data/home HF_HOME=/data/models
VOLUME /data
EXPOSE 3000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:3000/healthz')"]
ENTRYPOINT ["munshi"]
CMD ["serve", "--http", "--host", "0.0.0.0", "--port", "3000"]
