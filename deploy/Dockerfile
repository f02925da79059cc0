FROM python:3.12-slim
# PyPI's torch brings gigabytes of CUDA libraries, which a server on a CPU does not need.
RUN pip install --no-cache-dir torch --index-url https://download.pytorch.org/whl/cpu
RUN --mount=target=/source pip install --no-cache-dir "/source[serve]" && useradd --create-home arheadline
USER arheadline
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["arheadline", "serve", "--host=0.0.0.0"]
