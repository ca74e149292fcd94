"""CMU's OpenPose networks on ONNX Runtime, without OpenPose or Caffe."""
