"""Networks of the architectures of OpenPose's COCO and BODY_25, with seeded weights, as Caffe's two files.

The caffemodel is written byte by byte, so that it shares nothing with the importer's own reader.
"""

import numpy as np


class Net:
    """With `thin`, inner layers have that many times fewer channels."""

    def __init__(self, thin=1):
        self.layers, self.shapes, self.channels, self.thin = [], {}, {"image": 3}, thin

    def add(self, name, kind, bottoms, top=None, parameters=None):
        top = top or name
        lines = [f'name: "{name}"', f'type: "{kind}"', *(f'bottom: "{each}"' for each in bottoms), f'top: "{top}"']
        if parameters:
            lines += [f"{kind.lower()}_param {{", *(f"  {key}: {value}" for key, value in parameters.items()), "}"]
        self.layers.append("layer {\n" + "".join(f"  {line}\n" for line in lines) + "}\n")
        self.channels[top] = sum(self.channels[each] for each in bottoms)
        return top

    def conv(self, name, bottom, channels, side, then="ReLU"):
        channels //= self.thin if then else 1
        self.add(name, "Convolution", [bottom], None, {"num_output": channels, "pad": side // 2, "kernel_size": side})
        self.shapes[name], self.channels[name] = [(channels, self.channels[bottom], side, side), (channels,)], channels
        if then:
            self.add(activation := name.replace("conv", then.lower()), then, [name], name)
            self.shapes[activation] = [(channels,)] if then == "PReLU" else []
        return name

    def concat(self, name, *bottoms, top=None):
        return self.add(name, "Concat", bottoms, top, {"axis": 1})

    def features(self, last):
        """The first ten convolutions of VGG-19, and two more."""
        blob = "image"
        for block, (count, channels) in enumerate([(2, 64), (2, 128), (4, 256)], 1):
            for index in range(1, count + 1):
                blob = self.conv(f"conv{block}_{index}", blob, channels, 3)
            blob = self.add(
                f"pool{block}_stage1", "Pooling", [blob], None, {"pool": "MAX", "kernel_size": 2, "stride": 2}
            )
        blob = self.conv("conv4_1", blob, 512, 3)
        for name, channels in ("conv4_2", 512), ("conv4_3_CPM", 256), ("conv4_4_CPM", 128):
            blob = self.conv(name, blob, channels, 3, last)
        return blob

    def prototxt(self):
        return 'input: "image"\n' + "".join(f"input_dim: {side}\n" for side in (1, 3, 16, 16)) + "".join(self.layers)

    def caffemodel(self, seed=0):
        """Scaled so that the signal neither dies nor explodes on its way through."""
        random, layers = np.random.default_rng(seed), []
        for name, shapes in self.shapes.items():
            blobs = []
            for shape in shapes:
                values = random.random(shape, np.float32)
                if len(shape) == 4:
                    values = (2 * values - 1) * np.float32(np.sqrt(5.6 / np.prod(shape[1:])))
                else:
                    values = 0.4 * values if "prelu" in name else 0.1 * values - 0.05
                blobs.append(
                    _field(7, _field(5, values.tobytes()) + _field(7, _field(1, b"".join(map(_varint, shape)))))
                )
            layers.append(_field(100, b"".join([_field(1, name.encode()), *blobs])))
        return b"".join(layers)

    def write(self, folder):
        (prototxt := folder / "pose.prototxt").write_text(self.prototxt())
        (caffemodel := folder / "pose.caffemodel").write_bytes(self.caffemodel())
        return prototxt, caffemodel


def coco(thin=1):
    """Six stages, each with a branch for the affinity fields (L1) and one for the heat maps (L2)."""
    net = Net(thin)
    source = features = net.features("ReLU")
    for stage in range(1, 7):
        steps = [(128, 3)] * 3 + [(512, 1)] if stage == 1 else [(128, 7)] * 5 + [(128, 1)]
        ends = [source, source]
        for index, step in enumerate([*steps, None], 1):
            name = f"conv5_{index}_CPM" if stage == 1 else f"Mconv{index}_stage{stage}"
            for branch, maps in enumerate((38, 19)):
                ends[branch] = net.conv(f"{name}_L{branch + 1}", ends[branch], *(step or (maps, 1, None)))
        if stage < 6:
            source = net.concat(f"concat_stage{stage + 1}", *ends, features)
    net.concat("concat_stage7", *ends[::-1], top="net_output")
    return net


def body25(thin=1):
    """Four stages for the affinity fields (L2), then two for the heat maps (L1), each of five dense blocks."""
    net = Net(thin)
    features = net.features("PReLU")

    def stage(number, branch, maps, *earlier):
        name = f"stage{number}_{branch}"
        blob = net.concat(f"concat_{name}", features, *earlier) if earlier else features
        for block in range(1, 6):
            three = [
                blob := net.conv(f"Mconv{block}_{name}_{i}", blob, 128 if number else 96, 3, "PReLU") for i in range(3)
            ]
            blob = net.concat(f"Mconv{block}_{name}_concat", *three)
        blob = net.conv(f"Mconv6_{name}", blob, 512 if number else 256, 1, "PReLU")
        return net.conv(f"Mconv7_{name}", blob, maps, 1, None)

    fields = stage(0, "L2", 52)
    for number in (1, 2, 3):
        fields = stage(number, "L2", 52, fields)
    net.concat("net_output", stage(1, "L1", 26, stage(0, "L1", 26, fields), fields), fields)
    return net


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _field(number, data):
    return _varint(number << 3 | 2) + _varint(len(data)) + data
