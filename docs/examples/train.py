"""Trains a small transformer block on random data. --fused uses PyTorch's fused attention."""
import sys

import torch
from torch import Tensor, nn

BATCH, TOKENS, WIDTH, HEADS = 16, 1024, 768, 12
WARM_UP_STEPS, STEPS = 5, 20


def plain_attention(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    return (q @ k.mT * q.shape[-1] ** -0.5).softmax(-1) @ v


attention = nn.functional.scaled_dot_product_attention if "--fused" in sys.argv else plain_attention


class Block(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.mlp = nn.Sequential(nn.Linear(WIDTH, 4 * WIDTH), nn.GELU(),
                                 nn.Linear(4 * WIDTH, WIDTH))

    def forward(self, x: Tensor) -> Tensor:
        q, k, v = self.qkv(x).view(BATCH, TOKENS, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
        return self.mlp(x + attention(q, k, v).transpose(1, 2).flatten(2))


model = Block().to("cuda", torch.bfloat16)
optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
batch = torch.randn(BATCH, TOKENS, WIDTH, device="cuda", dtype=torch.bfloat16)

for step in range(WARM_UP_STEPS + STEPS):
    with torch.cuda.nvtx.range("step" if step >= WARM_UP_STEPS else "warm-up"):
        optimizer.zero_grad()
        model(batch).square().mean().backward()
        optimizer.step()
torch.cuda.synchronize()
