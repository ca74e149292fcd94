"""Runs ONNX models, with both runtimes' usage reporting turned off."""

import os
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from afoot_runtime.errors import AfootError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]  # importing this converter sends a report

Network = Callable[[np.ndarray], list[np.ndarray]]


def onnx_session(path: Path, threads: int = 1) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception:  # its errors share no narrower base class
        raise AfootError(f"{path}: {'not an ONNX model' if path.exists() else 'no such file'}") from None


def first_line(error: Exception) -> str:
    """Of one of ONNX Runtime's errors, without the C++ file and function that come before a CUDA failure."""
    failure = re.search(r"CU\w+ failure[^;\n]*", str(error))
    return (failure[0] if failure else str(error).strip().partition("\n")[0])[:300].strip()


def load_network(path: Path, threads: int = 1, folder: Path | None = None) -> Network:
    """A picture network, on OpenVINO where that is installed: it takes about half of ONNX Runtime's time.

    It takes rows x columns x RGB bytes. Its results hold only until the next call. What OpenVINO compiles is kept
    in `folder`, by default the model's own.
    """
    if os.environ.get("AFOOT_RUNTIME") == "onnxruntime" or not find_spec("openvino"):
        session = onnx_session(path, threads)
        return lambda image: session.run(None, {"image": image[None]})

    options: dict[str, object] = {"INFERENCE_NUM_THREADS": threads, "NUM_STREAMS": 1, "ENABLE_CPU_PINNING": False}
    if os.environ.get("AFOOT_RUNTIME") == "float32":
        options["INFERENCE_PRECISION_HINT"] = "f32"
    folder = folder or path.parent
    compiled = {"CACHE_DIR": str(folder / "compiled")} if os.access(folder, os.W_OK) else {}
    try:
        request = _openvino().compile_model(str(path), "CPU", options | compiled).create_infer_request()
    except RuntimeError:
        raise AfootError(f"{path}: the model is damaged; run 'afoot models pull'") from None
    pixels = request.get_input_tensor().data[0]
    results = [tensor.data for tensor in request.output_tensors]

    def run(image: np.ndarray) -> list[np.ndarray]:
        pixels[...] = image
        request.infer(share_outputs=True)
        return results

    return run


@cache
def _openvino() -> Any:
    import openvino

    return openvino.Core()
