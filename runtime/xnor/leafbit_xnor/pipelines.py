"""The arguments and results of the kernels. All their axes start at zero."""

import halide as hl

Kernel = tuple[hl.Func, list[hl.ImageParam | hl.Param]]


def buffer(element: hl.Type, rank: int, name: str) -> hl.ImageParam:
    result = hl.ImageParam(element, rank, name)
    for axis in range(rank):
        result.dim(axis).set_min(0)
    return result


def pipeline(output: hl.Func, *arguments: hl.ImageParam | hl.Param) -> Kernel:
    for axis in range(output.dimensions()):
        output.output_buffer().dim(axis).set_min(0)
    return output, list(arguments)
