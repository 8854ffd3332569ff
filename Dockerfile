FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY migrations migrations
COPY server server
# uv, unlike pip, reads the pins in pyproject.toml.
RUN pip install --no-cache-dir uv==0.14.0 && uv venv /opt/duebook && uv pip install --no-cache --python /opt/duebook .

FROM python:3.13-slim
COPY --from=build /opt/duebook /opt/duebook
# Supabase Auth's image runs as 1000 too, and under compose it reads the key that this user makes.
RUN useradd --uid 1000 --create-home duebook
USER 1000
WORKDIR /home/duebook
ENV PATH=/opt/duebook/bin:$PATH DUEBOOK_HOST=0.0.0.0 PORT=8787 PYTHONUNBUFFERED=1
EXPOSE 8787
CMD ["duebook", "serve"]
