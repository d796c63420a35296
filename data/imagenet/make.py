"""Writes the names of ImageNet's classes, and what timm's own ResNet-18 makes of the course's photo."""

from pathlib import Path

import timm
import torch
from PIL import Image

HERE = Path(__file__).parent


def main() -> None:
    info = timm.data.ImageNetInfo()
    names = [info.index_to_description(index).split(",")[0] for index in range(1000)]
    (HERE / "classes.txt").write_text("".join(f"{name}\n" for name in names))

    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    photo = prepare(Image.open(HERE.parent / "photo.png").convert("RGB"))
    with torch.inference_mode():
        best = model(photo[None])[0].softmax(0).topk(5)
    pairs = zip(best.indices.tolist(), best.values.tolist())
    (HERE / "top-five.txt").write_text("".join(f"{index} {p:.5f}\n" for index, p in pairs))


if __name__ == "__main__":
    main()
