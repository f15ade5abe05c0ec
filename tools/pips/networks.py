"""The two networks, how they learn, and their export. Only this module needs PyTorch."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.pips.faces import CLASSES, FACE_SIZE
from tools.pips.samples import IGNORED, Sample

Loss = Callable[[Tensor, Tensor], Tensor]
_OPSET = 11  # the newest that OpenCV 4.6 reads without surprises
_RATE = 0.02
_MOMENTUM = 0.9
_DECAY = 0.02
_TUNING_RATE = 4e-4


def _layer(inputs: int, outputs: int, kernel: int = 3, stride: int = 1, padding: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def spot_network() -> nn.Sequential:
    torch.manual_seed(1)
    head = nn.Conv2d(48, 4, 1)
    nn.init.constant_(torch.as_tensor(head.bias)[:1], -3)  # most cells hold no die
    return nn.Sequential(
        _layer(3, 16, stride=2),
        _layer(16, 24, stride=2),
        _layer(24, 24),
        _layer(24, 48, stride=2),
        _layer(48, 48),
        _layer(48, 48),
        head,
    )


def face_network() -> nn.Sequential:
    torch.manual_seed(2)
    return nn.Sequential(
        _layer(3, 16, kernel=4, stride=2),
        _layer(16, 24),
        _layer(24, 48, stride=2),
        _layer(48, 48),
        _layer(48, 64, stride=2),
        _layer(64, 64),
        _layer(64, 96, kernel=FACE_SIZE // 8, padding=0),
        nn.Conv2d(96, CLASSES + 3, 1),
    )


def spot_loss(answers: Tensor, targets: Tensor) -> Tensor:
    on, counted = targets[..., 0] == 1, targets[..., 0] != IGNORED
    surprise = functional.binary_cross_entropy_with_logits(answers[..., 0], on.float(), reduction="none")
    focused = surprise * (1 - torch.exp(-surprise))  # the many easy cells would drown the hard ones
    misplacement = functional.smooth_l1_loss(answers[on][:, 1:], targets[on][:, 1:], reduction="none", beta=0.1)
    return (focused[counted].sum() + (misplacement * torch.tensor([0.4, 0.4, 1.5])).sum()) / (on.sum() + 1)


def face_loss(answers: Tensor, targets: Tensor) -> Tensor:
    answers, classes = answers[:, 0, 0], targets[:, 0].long()
    misplacement = functional.smooth_l1_loss(answers[:, CLASSES:], targets[:, 1:], reduction="none", beta=0.03)
    misreading = functional.cross_entropy(answers[:, :CLASSES], classes, label_smoothing=0.005)
    return misreading + (misplacement.sum(dim=1) * (classes > 0)).mean()


def train(network: nn.Sequential, next_batch: Callable[[], Sample], loss_of: Loss, steps: int) -> None:
    """Muon for the inner filters and Adam for the rest: on one core, it needs far fewer steps than Adam alone."""
    filters = [weights for weights in network[:-1].parameters() if weights.ndim == 4]
    momenta = [torch.zeros_like(weights, memory_format=torch.channels_last) for weights in filters]
    adam = torch.optim.Adam([rest for rest in network.parameters() if all(rest is not f for f in filters)])
    for rate in _descend(network, next_batch, loss_of, steps):
        adam.param_groups[0]["lr"] = _RATE * rate / 4
        adam.step()
        for weights, momentum in zip(filters, momenta, strict=True):
            _muon_step(weights.data, torch.as_tensor(weights.grad), momentum, _RATE * rate)


def _descend(
    network: nn.Sequential, next_batch: Callable[[], Sample], loss_of: Loss, steps: int
) -> Iterator[float]:
    """Works out the gradients of each batch, and yields the share of the full rate at which to follow them."""
    network.train()
    for weights in network.parameters():
        if weights.ndim == 4:
            weights.data = weights.data.contiguous(memory_format=torch.channels_last)
    began, recent = time.process_time(), 0.0
    for step in range(1, steps + 1):
        pictures, targets = (torch.from_numpy(array) for array in next_batch())
        loss = loss_of(network(pictures.permute(0, 3, 1, 2)).permute(0, 2, 3, 1), targets)
        network.zero_grad()
        torch.autograd.backward(loss)
        yield min(step / 30, 1.005 - step / steps)
        recent += (loss.item() - recent) / min(step, 100)
        if step % 250 == 0:
            print(f"step {step} of {steps}: loss {recent:.3f}, {time.process_time() - began:.0f} s", flush=True)


def _muon_step(weights: Tensor, gradient: Tensor, momentum: Tensor, rate: float) -> None:
    momentum.mul_(_MOMENTUM).add_(gradient)
    step = (gradient + _MOMENTUM * momentum).flatten(1)
    step /= step.norm() + 1e-8
    for _ in range(5):  # Newton-Schulz iteration toward the nearest orthogonal matrix
        gram = step @ step.T
        step = 3.4445 * step + (-4.775 * gram + 2.0315 * gram @ gram) @ step
    weights.mul_(1 - rate * _DECAY).sub_(step.reshape(weights.shape), alpha=rate)


def exported_face_network(path: Path) -> nn.Sequential:
    """The network as it is shipped, with each normalisation folded into the filters before it."""
    *blocks, head = face_network()
    graph = onnx.load(path).graph
    stored = {array.name: torch.tensor(onnx.numpy_helper.to_array(array)) for array in graph.initializer}
    filters = [next(block.children()) for block in blocks]
    for layer, node in zip([*filters, head], (node for node in graph.node if node.op_type == "Conv"), strict=True):
        layer.weight, layer.bias = (nn.Parameter(stored[name]) for name in node.input[1:])
    return nn.Sequential(*(nn.Sequential(layer, nn.ReLU(inplace=True)) for layer in filters), head)


def tune(network: nn.Sequential, next_batch: Callable[[], Sample], loss_of: Loss, steps: int) -> None:
    """Small steps, so that a trained network keeps what it knows."""
    adam = torch.optim.Adam(network.parameters())
    for rate in _descend(network, next_batch, loss_of, steps):
        adam.param_groups[0]["lr"] = _TUNING_RATE * rate
        adam.step()


def export(network: nn.Sequential, path: Path) -> None:
    free = {0: "pictures", 2: "rows", 3: "columns"}
    torch.onnx.export(
        network.eval(),
        (torch.zeros(1, 3, FACE_SIZE, FACE_SIZE),),
        path,
        input_names=["pixels"],
        output_names=["answers"],
        dynamic_axes={"pixels": free, "answers": {axis: f"answer_{name}" for axis, name in free.items()}},
        opset_version=_OPSET,
        dynamo=False,
    )
