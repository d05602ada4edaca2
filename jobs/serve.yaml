# The HTTP service on a running Ray cluster: serve deploy jobs/serve.yaml
# docs/http.md describes it.

proxy_location: HeadOnly

http_options:
  # Left out, this would be 0.0.0.0. Any address but loopback needs FEC_TOKEN in the nodes' environment.
  host: 127.0.0.1
  port: 8000

applications:
  - name: fec
    route_prefix: /
    import_path: fec_ray.distributed.serve.application:build
    # The flags of fec serve, with underscores. Paths are absolute, or URIs that every node can read.
    # workers and gpus_per_worker default to FEC_WORKERS and FEC_GPUS_PER_WORKER.
    args:
      corrector: default
      # index: s3://bucket/fec/indexes/fever
      # workers: "1:4"  # Quoted, as YAML reads 1:4 as the number 64.
