"""Reads Caffe's two files with protobuf. Only the fields that bear on running OpenPose's layers are declared."""

from functools import cache
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.message import DecodeError

from afoot_runtime.errors import AfootError
from afoot_runtime.files import read_text

MAX_TEXT_BYTES = 500_000  # CMU's are under 50 kB
MAX_WEIGHT_BYTES = 300_000_000  # CMU's larger network has 209 MB

# Each message's fields, with their types and their numbers in caffe.proto. A star marks a repeated one.
WINDOW = "kernel_h", "kernel_w", "stride_h", "stride_w", "pad_h", "pad_w"
SCHEMA: dict[str, dict[str, tuple[str, int]]] = {
    "Net": {"input": ("*string", 3), "layer": ("*Layer", 100)},
    "Layer": {
        "name": ("string", 1),
        "type": ("string", 2),
        "bottom": ("*string", 3),
        "top": ("*string", 4),
        "concat_param": ("Concat", 104),
        "convolution_param": ("Convolution", 106),
        "pooling_param": ("Pooling", 121),
        "relu_param": ("Relu", 123),
    },
    "Concat": {"concat_dim": ("uint32", 1), "axis": ("int32", 2)},
    "Convolution": {
        "num_output": ("uint32", 1),
        "pad": ("*uint32", 3),
        "kernel_size": ("*uint32", 4),
        "group": ("uint32", 5),
        "stride": ("*uint32", 6),
        "dilation": ("*uint32", 18),
        **{name: ("uint32", number) for name, number in zip(WINDOW, (11, 12, 13, 14, 9, 10), strict=True)},
    },
    "Pooling": {
        "pool": ("Method", 1),
        "kernel_size": ("uint32", 2),
        "stride": ("uint32", 3),
        "pad": ("uint32", 4),
        **{name: ("uint32", number) for name, number in zip(WINDOW, range(5, 11), strict=True)},
    },
    "Relu": {"negative_slope": ("float", 1)},
    # A caffemodel is the network as it was trained, by a fork with layers of its own: only its numbers are read.
    "Weights": {"layer": ("*Trained", 100)},
    "Trained": {"name": ("bytes", 1), "blobs": ("*Blob", 7)},
    "Blob": {"data": ("bytes", 5), "shape": ("Shape", 7)},  # packed floats, which numpy takes whole
    "Shape": {"dim": ("*int64", 1)},
}
POOLING_METHODS = "MAX", "AVE", "STOCHASTIC"


def read_prototxt(path: Path) -> Any:
    if path.exists() and not path.is_file():
        raise AfootError(f"{path}: not a file")
    text = read_text(path, MAX_TEXT_BYTES, "a prototxt holds at most", "not a prototxt: it is not text")
    try:
        return text_format.Parse(text, _message("Net")(), allow_unknown_field=True)
    except (text_format.ParseError, RecursionError, ValueError) as error:
        where = f", line {line}" if isinstance(error, text_format.ParseError) and (line := error.GetLine()) else ""
        raise AfootError(f"{path}{where}: cut off, damaged, or not a prototxt") from None


def read_caffemodel(path: Path) -> dict[bytes, Any]:
    """The blobs of each layer that has any, by its name."""
    try:
        if path.stat().st_size > MAX_WEIGHT_BYTES or not path.is_file():
            raise AfootError(f"{path}: a caffemodel is a file of at most {MAX_WEIGHT_BYTES // 10**6} MB")
        weights = _message("Weights").FromString(path.read_bytes())
    except OSError as error:
        raise AfootError(f"{path}: {error.strerror}") from None
    except DecodeError:
        raise AfootError(f"{path}: cut off, damaged, or not a caffemodel") from None
    return {layer.name: layer.blobs for layer in weights.layer if layer.blobs}


def _message(name: str) -> Any:
    return message_factory.GetMessageClass(_pool().FindMessageTypeByName(name))


@cache
def _pool() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="caffe.proto")
    methods = file.enum_type.add(name="Method")
    for number, method in enumerate(POOLING_METHODS):
        methods.value.add(name=method, number=number)
    for message, fields in SCHEMA.items():
        described = file.message_type.add(name=message)
        for name, (kind, number) in fields.items():
            field = described.field.add(name=name, number=number)
            field.label = field.LABEL_REPEATED if kind.startswith("*") else field.LABEL_OPTIONAL
            if (kind := kind.lstrip("*")).islower():
                field.type = getattr(field, f"TYPE_{kind.upper()}")
            else:
                field.type, field.type_name = field.TYPE_MESSAGE if kind in SCHEMA else field.TYPE_ENUM, f".{kind}"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return pool
