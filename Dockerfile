# docker build -t diffplay . && mkdir -p my-study
# docker run --rm --user "$(id -u):$(id -g)" -v "$PWD/my-study:/study" diffplay snakemake results/table1.csv
# For a GPU, add `--gpus all` before the image's name, and `--profile profiles/gpu` at the end.
# Not the slim image: two packages have no wheel for this Python, and need a C compiler.
FROM python:3.14

# As for make: such as another index from which to take a CPU-only torch.
ARG PIP_ARGS=""
COPY requirements.txt /tmp/diffplay/
RUN python -m pip install --no-cache-dir --ignore-requires-python $PIP_ARGS --requirement /tmp/diffplay/requirements.txt
COPY . /tmp/diffplay
RUN python -m pip install --no-cache-dir --no-deps --no-build-isolation /tmp/diffplay

# The caches of Snakemake, numba and matplotlib go here, so that any user can run it.
ENV HOME=/tmp USER=diffplay
WORKDIR /study
ENTRYPOINT ["sh", "-c", "{ [ -e Snakefile ] || diffplay init .; } && exec \"$@\"", "diffplay"]
CMD ["snakemake"]
