"""Turns a plain float CNN into one that trains with int8 or 1-bit layers, keeping its weights."""

import math
import operator
from typing import Any

import torch
from torch import Tensor, fx, nn
from torch.nn import functional

from leafbit.errors import LeafbitError, choose
from leafbit_train.layers import BinaryConvNorm, ConvNorm, Sign, SignWeightsConvNorm
from leafbit_train.networks import PIXEL_SCALE
from leafbit_train.quantizers import Int8

# What each setting of `layers` makes of the inner convolutions. The others become int8.
INNER: dict[str, type[ConvNorm] | None] = {
    "float": None,
    "int8": ConvNorm,
    "binary-weights": SignWeightsConvNorm,
    "binary": BinaryConvNorm,
}

_CLAMPS = {nn.ReLU, nn.ReLU6, functional.relu, functional.relu6, torch.relu}
_SUMS = {operator.add, operator.iadd, torch.add}
_MOVES = {nn.MaxPool2d, functional.max_pool2d, "contiguous"}
_SIGMOIDS = {nn.Sigmoid, torch.sigmoid, "sigmoid"}
# Each is `x * gate(x)`, and is zero below the value beside it.
_GATED: dict[Any, tuple[Any, float]] = {
    nn.Hardswish: (functional.hardsigmoid, -3.0),
    nn.SiLU: (torch.sigmoid, -8.0),
}


class Fitted(Int8):
    """A grid that is fitted to the values it meets. Those below `floor` make no difference."""

    floor = -math.inf


def convert(network: nn.Module, layers: str, size: int) -> nn.Module:
    inner = choose("layers setting", layers, INNER)
    if not inner or any(isinstance(module, Int8) for module in network.modules()):
        return network
    _split_norms(network)
    try:
        traced = fx.symbolic_trace(network.eval())
    except Exception as error:  # Tracing fails in whatever way the network's code does.
        raise LeafbitError(
            f'The network is no plain CNN ({error}), so it can only have layers = "float".'
        ) from error
    _drop_identities(traced)
    _open_gates(traced)
    probe = fx.Interpreter(traced, garbage_collect_values=False)
    with torch.no_grad():
        probe.run(torch.zeros(1, 3, size, size))
    images = {node for node, x in probe.env.items() if isinstance(x, Tensor) and x.ndim == 4}
    _Converter(traced, inner, images).run()
    traced.delete_all_unused_submodules()
    traced.recompile()
    return traced.train()


class _Converter:
    def __init__(self, traced: fx.GraphModule, inner: type[ConvNorm], images: set[fx.Node]) -> None:
        self.traced, self.inner, self.images = traced, inner, images
        self.grids: dict[fx.Node, Int8] = {}

    def run(self) -> None:
        for node in list(self.traced.graph.nodes):
            if node not in self.images or node.op == "get_attr":
                continue
            kind = _kind(self.traced, node)
            if hasattr(module := _module(self.traced, node), "inplace"):
                module.inplace = False
            if kind is nn.Conv2d:
                node = self._convolution(node)
            if grid := self._grid_after(node, kind):
                self.grids[self._after(node, f"{node.name}_grid", grid)] = grid

    def _convolution(self, node: fx.Node) -> fx.Node:
        """Replaces it and its batch norm, and returns the node that then has their result."""
        conv, x = _module(self.traced, node), node.all_input_nodes[0]
        norm: nn.Module = nn.Identity()
        if (user := _only_user(node)) and _kind(self.traced, user) is nn.BatchNorm2d:
            norm = _module(self.traced, user)
            self.images.remove(user)
            self.traced.delete_submodule(str(user.target))
            _bypass(user)
        source = self.grids.get(x, Int8())
        # The first layer, depthwise ones and shortcuts' projections are small and lose most.
        projects = conv.kernel_size == (1, 1) and conv.stride != (1, 1)
        plain = conv.groups == 1 and conv.dilation == (1, 1) and conv.in_channels > 3
        kind = self.inner if plain and not projects else ConvNorm
        if kind is not BinaryConvNorm:
            self.traced.add_submodule(str(node.target), kind(conv, source, norm))
            return node
        binary = nn.Sequential(Sign(conv.in_channels), BinaryConvNorm(conv, norm))
        self.traced.add_submodule(str(node.target), binary)
        keeps_size = conv.stride == (1, 1) and conv.kernel_size[0] == 2 * conv.padding[0] + 1
        summed = (user := _only_user(node)) and _kind(self.traced, user) in _SUMS
        if conv.in_channels != conv.out_channels or not keeps_size or summed:
            return node
        # Bi-Real's shortcut carries the real values past a convolution that sees only signs.
        branch = self._after(node, f"{node.name}_grid", Fitted())
        with self.traced.graph.inserting_after(branch):
            total = self.traced.graph.call_function(operator.add, (branch, x))
        branch.replace_all_uses_with(total, lambda user: user is not total)
        return total

    def _grid_after(self, node: fx.Node, kind: Any) -> Int8 | None:
        user = _only_user(node)
        if node.op == "placeholder":
            return Int8(PIXEL_SCALE)
        if kind in _MOVES:
            return self.grids.get(node.all_input_nodes[0])
        if kind in _SIGMOIDS:
            return Int8(1 / 256, -128)  # The one grid that TFLite has for it.
        if user and _kind(self.traced, user) in _CLAMPS:
            return None  # The clamp fuses with this op, and is rounded in its stead.
        grid = Fitted()
        grid.floor = node.meta.get("floor", grid.floor)
        return grid

    def _after(self, node: fx.Node, name: str, module: nn.Module) -> fx.Node:
        self.traced.add_submodule(name, module)
        with self.traced.graph.inserting_after(node):
            result = self.traced.graph.call_module(name, (node,))
        node.replace_all_uses_with(result, lambda user: user is not result)
        return result


def _split_norms(network: nn.Module) -> None:
    """timm joins a batch norm and its activation in one module, which cannot be traced."""
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.BatchNorm2d) and hasattr(child, "act"):
                norm = nn.BatchNorm2d(child.num_features, child.eps, child.momentum)
                norm.load_state_dict(child.state_dict())
                setattr(parent, name, nn.Sequential(norm, child.get_submodule("act")))


def _drop_identities(traced: fx.GraphModule) -> None:
    for node in list(traced.graph.nodes):
        if _kind(traced, node) in (nn.Identity, nn.Dropout, functional.dropout):
            _bypass(node)


def _open_gates(traced: fx.GraphModule) -> None:
    """Writes swish and hard swish as their two halves, which is how an int8 file has them."""
    for node in list(traced.graph.nodes):
        if gated := _GATED.get(_kind(traced, node)):
            x = node.all_input_nodes[0]
            last = x.all_input_nodes[0] if _kind(traced, x) is nn.BatchNorm2d else x
            if len(x.users) == len(last.users) == 1:
                x.meta["floor"] = last.meta["floor"] = gated[1]
            with traced.graph.inserting_before(node):
                gate = traced.graph.call_function(gated[0], (x,))
                node.replace_all_uses_with(traced.graph.call_function(operator.mul, (x, gate)))
            traced.graph.erase_node(node)


def _bypass(node: fx.Node) -> None:
    node.replace_all_uses_with(node.all_input_nodes[0])
    node.graph.erase_node(node)


def _only_user(node: fx.Node) -> fx.Node | None:
    return next(iter(node.users)) if len(node.users) == 1 else None


def _module(traced: fx.GraphModule, node: fx.Node) -> Any:
    return traced.get_submodule(str(node.target)) if node.op == "call_module" else None


def _kind(traced: fx.GraphModule, node: fx.Node) -> Any:
    """A module's class, a function, or a method's name."""
    return type(_module(traced, node)) if node.op == "call_module" else node.target
