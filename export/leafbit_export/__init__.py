"""Turns an ONNX classifier into checked .tflite files."""
