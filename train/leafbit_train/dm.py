"""The discount momentum optimizer."""

from collections.abc import Callable
from typing import Any, overload

import torch
from torch.optim.optimizer import Optimizer, ParamsT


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
        weights = [weight for weight in group["params"] if weight.grad is not None]
        if not weights:
            return
        for weight in weights:
            if "momentum" not in self.state[weight]:
                self.state[weight]["momentum"] = torch.zeros_like(weight)
        momenta = [self.state[weight]["momentum"] for weight in weights]
        gradients = [weight.grad for weight in weights]
        lr, mu, lam, decay = (group[name] for name in ("lr", "mu", "lam", "weight_decay"))

        # The decay term is spread over both updates, so that no gradient is copied or changed.
        torch._foreach_lerp_(momenta, gradients, 1 - lam)
        if decay:
            torch._foreach_add_(momenta, weights, alpha=(1 - lam) * decay)
            torch._foreach_mul_(weights, 1 - lr * (1 - mu) * decay)
        torch._foreach_add_(weights, gradients, alpha=-lr * (1 - mu))
        torch._foreach_add_(weights, momenta, alpha=-lr * mu)
