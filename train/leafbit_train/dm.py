"""The discount momentum optimizer."""

from collections.abc import Callable
from typing import Any, overload

import torch
from torch.optim.optimizer import Optimizer, ParamsT
from torch.optim.sgd import sgd


class DM(Optimizer):
    """Discount momentum (Sun et al. 2021), the quasi-hyperbolic momentum of Ma and Yarats (2019).

    With `g` the gradient plus `weight_decay * w`, and `m` starting at zero:

        m <- lam * m + (1 - lam) * g
        w <- w - lr * ((1 - mu) * g + mu * m)

    `mu = 0` is SGD. `mu = 1` and `mu = lam` are `torch.optim.SGD` with plain and with Nesterov
    momentum `lam`, at the learning rate `lr * (1 - lam)`.
    """

    def __init__(
        self,
        params: ParamsT,
        lr: float = 1.0,
        mu: float = 0.9,
        lam: float = 0.99,
        weight_decay: float = 0.0,
    ) -> None:
        super().__init__(params, {"lr": lr, "mu": mu, "lam": lam, "weight_decay": weight_decay})

    def add_param_group(self, param_group: dict[str, Any]) -> None:
        settings = self.defaults | param_group
        if not 0 <= settings["lam"] < 1:
            raise ValueError(f"lam must be in [0, 1), not {settings['lam']}")
        for name in ("lr", "weight_decay"):
            if not settings[name] >= 0:
                raise ValueError(f"{name} must be 0 or more, not {settings[name]}")
        super().add_param_group(param_group)

    @overload
    def step(self, closure: None = None) -> None: ...
    @overload
    def step(self, closure: Callable[[], float]) -> float: ...
    def step(self, closure: Callable[[], float] | None = None) -> float | None:
        with torch.enable_grad():
            loss = closure() if closure else None
        for group in self.param_groups:
            self._update(group)
        return loss

    @torch.no_grad()
    def _update(self, group: dict[str, Any]) -> None:
        """One pass of PyTorch's fused Nesterov step, which is DM on a multiple of `m`."""
        lr, mu, lam = group["lr"], group["mu"], group["lam"]
        remembers = mu * lam != 0
        mixes = remembers and mu != 1
        unit = mu / (1 - mu) / lam if mixes else 1.0  # The stored momentum is `unit * m`.
        weights, gradients, momenta = [], [], []
        for weight in group["params"]:
            if (gradient := weight.grad) is None:
                continue
            state, strides = self.state[weight], weight.stride()
            # The fused step pairs values by their place in memory.
            if gradient.stride() != strides:
                gradient = torch.empty_like(weight).copy_(gradient)
            if remembers and (state.get("unit") != unit or state["momentum"].stride() != strides):
                momentum = state.get("momentum", 0) * (unit / state.get("unit", 1))
                state.update(momentum=torch.zeros_like(weight).add_(momentum), unit=unit)
            weights.append(weight)
            gradients.append(gradient)
            momenta.append(state.get("momentum"))
        sgd(
            weights,
            gradients,
            momenta,
            fused=True,
            lr=lr * (1 - mu) if mixes else lr,
            momentum=lam if remembers else 0,
            dampening=1 - unit * (1 - lam),
            nesterov=mixes,
            weight_decay=group["weight_decay"],
            maximize=False,
        )
