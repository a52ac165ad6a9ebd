"""The XNOR kernels and their TFLite delegate: the sources, and how they are built."""
