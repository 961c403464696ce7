__use_yte__: true
__definitions__:
  - from diffplay.machine import memory_mb

cores: all
resources:
  mem_mb: ?memory_mb()  # jobs wait rather than outgrow the machine, whatever --cores says
scheduler: greedy  # as good here as the default solver, which is slow on hundreds of jobs
max-checksum-file-size: 1GB  # a file rebuilt with the same contents reruns nothing
rerun-incomplete: true
keep-going: true
show-failed-logs: true
