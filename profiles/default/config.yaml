__use_yte__: true
__definitions__:
  # Importing diffplay here would bind the installed copy, before the Snakefile puts the one beside it first.
  - |
    def memory_mb():
        """Most of the machine's memory, or of the container's. The rest is for Snakemake and everything else."""
        from pathlib import Path
        import psutil

        files = [Path("/sys/fs/cgroup", name) for name in ("memory.max", "memory/memory.limit_in_bytes")]
        limits = [int(text) for file in files if file.exists() and (text := file.read_text().strip()) != "max"]
        return int(0.8 * min([psutil.virtual_memory().total, *limits]) / 1e6)

cores: all
resources:
  mem_mb: ?memory_mb()  # jobs wait rather than outgrow the machine, whatever --cores says
scheduler: greedy  # as good here as the default solver, which is slow on hundreds of jobs
max-checksum-file-size: 1GB  # a file rebuilt with the same contents reruns nothing
rerun-incomplete: true
keep-going: true
show-failed-logs: true
