FROM python:3.13-slim AS build
RUN python -m venv /opt/foretally
WORKDIR /source
# On their own, so that a change to the code does not install them again.
COPY requirements.txt .
RUN /opt/foretally/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
RUN /opt/foretally/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home foretally && install -d -o foretally -m 700 /data
COPY --from=build /opt/foretally /opt/foretally
ENV PATH=/opt/foretally/bin:$PATH FORETALLY_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
# Used only without DATABASE_URL, for SQLite.
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["foretally"]
CMD ["serve", "--host", "0.0.0.0"]
