# Gives the keypoints service an NVIDIA GPU, for 'keypoints: {backend: openpose}' in afoot.yml. See docs/openpose.md.
#   docker compose -f docker-compose.yml -f deploy/gpu.yml up
services:
  keypoints:
    image: afoot:gpu
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args:
        # CUDA's libraries come as wheels, and the driver from the host.
        CUDA_PACKAGES: >-
          onnxruntime-gpu[cuda,cudnn]==1.32.0 nvidia-cublas==13.11.0.59 nvidia-cuda-nvrtc==13.5.79
          nvidia-cuda-runtime==13.5.76 nvidia-cudnn-cu13==9.29.0.40 nvidia-cufft==12.5.0.65 nvidia-curand==10.4.5.76
          nvidia-nvjitlink==13.5.79
    mem_limit: 6g # CUDA's libraries, and the network once for each size of batch
    environment:
      CUDA_CACHE_PATH: /models/cuda # for the kernels that the driver compiles; the rest is read-only
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}
