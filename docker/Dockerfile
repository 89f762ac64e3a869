# JupyterLab with the Gopherlab kernel. From the root of the checkout:
#
#   docker build -f docker/Dockerfile --target cpu  -t gopherlab .
#   docker build -f docker/Dockerfile --target cuda -t gopherlab-cuda .
ARG GO_IMAGE=golang:1.26-bookworm
ARG MICROMAMBA_IMAGE=mambaorg/micromamba:2

FROM ${MICROMAMBA_IMAGE} AS micromamba

FROM ${GO_IMAGE} AS cpu
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
RUN micromamba create -q -y -p /opt/conda -c conda-forge jupyterlab jupyterlab_widgets tini \
 && micromamba clean -q -y --all \
 && useradd --create-home --uid 1000 gopher
USER gopher
ENV HOME=/home/gopher GOPATH=/home/gopher/go PATH=/home/gopher/.local/bin:/opt/conda/bin:$PATH
COPY --chown=gopher:gopher . /home/gopher/gopherlab
RUN make -C ~/gopherlab install clean \
 && mkdir ~/work && cp -r ~/gopherlab/notebooks ~/work/examples
WORKDIR /home/gopher/work
# As gopherlab lab does, for a clean export to HTML.
ENV JUPYTER_CONFIG_PATH=/home/gopher/gopherlab/internal/kernel/setup/labconfig
EXPOSE 8888
# JupyterLab prints a new token at each start, unless JUPYTER_TOKEN gives one.
ENTRYPOINT ["tini", "--"]
CMD ["jupyter-lab", "--ip=0.0.0.0", "--port=8888", "--no-browser"]

# The container runtime brings the host's driver, so NVRTC and cuFFT are all that is missing.
FROM cpu AS cuda
ARG CUDA_VERSION=12.9
RUN micromamba create -q -y -p ~/nvrtc -c conda-forge "cuda-version=${CUDA_VERSION}" cuda-nvrtc libcufft \
 && micromamba clean -q -y --all
ENV GOPHERLAB_NVRTC=/home/gopher/nvrtc/lib GOPHERLAB_CUFFT=/home/gopher/nvrtc/lib
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
