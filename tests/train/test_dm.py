import copy
import io

import pytest
import torch
from pytorch_optimizer import QHM

from leafbit_train import DM


def trajectory(make, steps=12):
    torch.manual_seed(0)
    weight = torch.nn.Parameter(torch.randn(5, 3, dtype=torch.float64))
    optimizer = make([weight])
    for _ in range(steps):
        optimizer.zero_grad()
        (weight.sin() * torch.randn_like(weight)).sum().backward()
        optimizer.step()
    return weight.detach()


@pytest.mark.parametrize(("mu", "lam"), [(0.9, 0.99), (-0.5, 0.3), (2.0, 0.0)])
def test_steps_follow_the_unrolled_formula(mu, lam):
    gradients = torch.randn(9, 4, dtype=torch.float64, generator=torch.manual_seed(1))
    weight = torch.nn.Parameter(torch.zeros(4, dtype=torch.float64))
    optimizer = DM([weight], lr=0.3, mu=mu, lam=lam)
    for t, gradient in enumerate(gradients):
        before, weight.grad = weight.detach().clone(), gradient.clone()
        optimizer.step()
        past = sum(lam**i * gradients[t - i] for i in range(1, t + 1))
        step = (1 - mu * lam) * gradient + mu * (1 - lam) * past
        torch.testing.assert_close(before - weight.detach(), 0.3 * step)
        assert torch.equal(weight.grad, gradient)


@pytest.mark.parametrize("decay", [0, 0.1])
@pytest.mark.parametrize(
    ("mu", "same"),
    [
        (0, {"lr": 0.5}),
        (1, {"lr": 0.5 * 0.1, "momentum": 0.9}),
        (0.9, {"lr": 0.5 * 0.1, "momentum": 0.9, "nesterov": True}),
    ],
)
def test_special_cases_are_torchs_sgd(mu, same, decay):
    ours = trajectory(lambda weights: DM(weights, 0.5, mu, 0.9, decay))
    theirs = trajectory(lambda weights: torch.optim.SGD(weights, weight_decay=decay, **same))
    torch.testing.assert_close(ours, theirs)


def test_it_equals_an_independent_qhm():
    ours = trajectory(lambda weights: DM(weights, lr=0.5, mu=0.7, lam=0.99))
    torch.testing.assert_close(ours, trajectory(lambda w: QHM(w, lr=0.5, nu=0.7, momentum=0.99)))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_settings_and_layouts_may_change_between_steps(dtype):
    torch.manual_seed(0)
    weight = torch.nn.Parameter(torch.zeros(4, 8, 3, 3, dtype=dtype))
    optimizer, m, expected = DM([weight], lr=0.3), 0, 0
    for step, (mu, lam) in enumerate([(0.9, 0.5), (1, 0.5), (0.5, 0.8), (1.5, 0.2), (0.9, 0.9)]):
        layout = torch.channels_last if step % 2 else torch.contiguous_format
        weight.data = weight.data.contiguous(memory_format=layout)
        weight.grad = torch.randn(weight.shape, dtype=dtype)
        optimizer.param_groups[0].update(mu=mu, lam=lam)
        optimizer.step()
        m = lam * m + (1 - lam) * weight.grad.float()
        expected = expected - 0.3 * ((1 - mu) * weight.grad.float() + mu * m)
    tolerance = 4 * torch.finfo(dtype).eps
    torch.testing.assert_close(weight.detach().float(), expected, atol=tolerance, rtol=tolerance)


def test_state_survives_save_and_load():
    def step(network, optimizer):
        optimizer.zero_grad()
        network(torch.ones(3)).square().sum().backward()
        optimizer.step()

    network = torch.nn.Linear(3, 2)
    optimizer, file = DM(network.parameters(), lr=0.05, mu=0.8), io.BytesIO()
    step(network, optimizer)
    torch.save(optimizer.state_dict(), file)
    twin = copy.deepcopy(network)
    restored = DM(twin.parameters())
    restored.load_state_dict(torch.load(io.BytesIO(file.getvalue())))
    step(network, optimizer)
    step(twin, restored)
    assert torch.equal(network.weight, twin.weight)


def test_groups_schedulers_and_loss_scaling():
    fast, slow, idle = (torch.nn.Parameter(torch.zeros(1)) for _ in range(3))
    optimizer = DM([{"params": [fast, idle]}, {"params": [slow], "lr": 0.1}], mu=0)
    scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 1, 0.5)
    scaler = torch.amp.GradScaler("cpu")
    for _ in range(2):
        optimizer.zero_grad()
        scaler.scale(fast + slow).backward()
        scaler.step(optimizer)
        scaler.update()
        scheduler.step()
    assert [fast.item(), slow.item(), idle.item()] == pytest.approx([-1.5, -0.15, 0])


@pytest.mark.parametrize("wrong", [{"lam": 1}, {"lam": -0.1}, {"lr": -1}, {"weight_decay": -1}])
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        DM([torch.nn.Parameter(torch.zeros(1))], **wrong)
