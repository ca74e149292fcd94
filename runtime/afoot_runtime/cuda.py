"""ONNX models on an NVIDIA GPU, or an error: each of ONNX Runtime's quiet ways back to the CPU is closed."""

import ctypes
import io
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from afoot_runtime.errors import AfootError
from afoot_runtime.inference import first_line

PROVIDER = "CUDAExecutionProvider"
PACKAGE = "'onnxruntime-gpu[cuda,cudnn]'"
INSTALL = f"pip uninstall -y onnxruntime onnxruntime-gpu && pip install {PACKAGE}"  # the two share their files
NOT_LOADED = "CUDA's libraries did not load, or lack one of its layers"
OR_CPU = "or set 'device: cpu' under 'keypoints'"


def session(path: Path, shape: Sequence[int], gpu: int, half: bool) -> Any:
    """For inputs of one shape. Inputs and outputs stay float32."""
    onnxruntime = _runtime()
    driver = f"NVIDIA's driver for CUDA {getattr(onnxruntime, 'cuda_version', '')}"
    if gpu >= (count := gpu_count()):
        advice = f"Install {driver}, and for Docker NVIDIA's Container Toolkit" if not count else "Name another"
        raise AfootError(f"GPU {gpu} is asked for, but {count or 'none'} can be found. {advice}, {OR_CPU}")
    model = fixed_model(path, shape, half)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")  # for single nodes
    provider = PROVIDER, {"device_id": gpu, "prefer_nhwc": int(half)}  # tensor cores work on channels last
    try:
        # Without `enable_fallback`, a failure here or in any later run would start again on the CPU.
        opened = onnxruntime.InferenceSession(model, options, providers=[provider], enable_fallback=0)
        opened.disable_fallback()
        if PROVIDER in opened.get_providers():
            return opened
        cause = NOT_LOADED
    except Exception as error:  # its errors share no narrower base class
        cause = NOT_LOADED if "fallback to CPU" in str(error) else first_line(error)
    raise AfootError(f"GPU {gpu} cannot run {path.name} ({cause}). Install {driver} and {PACKAGE}, {OR_CPU}")


def gpu_count() -> int:
    """From the driver itself: ONNX Runtime lists CUDA wherever it was built with it."""
    try:
        driver, count = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"), ctypes.c_int()
    except OSError:
        return 0
    return 0 if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)) else count.value


def fixed_model(path: Path, shape: Sequence[int], half: bool) -> bytes:
    """With the input's shape fixed, sums on shapes fold away, and those are what CUDA would leave to the CPU."""
    import onnx
    from onnxruntime.transformers.float16 import convert_float_to_float16

    try:
        model = onnx.load_model(path, "protobuf")
        for dimension, size in zip(model.graph.input[0].type.tensor_type.shape.dim, shape, strict=True):
            dimension.dim_value = dimension.dim_value or size
        return (convert_float_to_float16(model, keep_io_types=True) if half else model).SerializeToString()
    except Exception:  # protobuf's, ONNX's, or a model with other inputs
        raise AfootError(f"{path}: {'not an ONNX model of pictures' if path.exists() else 'no such file'}") from None


def _runtime() -> Any:
    import onnxruntime

    if PROVIDER not in onnxruntime.get_available_providers():
        raise AfootError(f'a GPU is asked for, but this ONNX Runtime has no CUDA. Run "{INSTALL}", {OR_CPU}')
    onnxruntime.set_default_logger_severity(4)
    if hasattr(onnxruntime, "preload_dlls"):  # finds the libraries that pip installed
        with redirect_stdout(io.StringIO()):
            onnxruntime.preload_dlls()
    return onnxruntime
