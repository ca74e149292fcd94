import json
import shutil

import av
import pytest

import afoot as api
from support.servers import afoot
from support.video import ffmpeg


@pytest.fixture(scope="module")
def fall(clips, tmp_path_factory):
    path = tmp_path_factory.mktemp("clips") / "chute à l'entrée 100%d.mp4"
    ffmpeg("-i", clips / "le2i-01.mp4", "-vf", "tpad=stop_mode=clone:stop_duration=10", "-movflags", "faststart", path)
    return path


def results(*arguments, **environment):
    run = afoot("analyze", "--json", *arguments, **environment)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def assert_is_the_fall(result):
    (incident,) = result["incidents"]
    assert incident["fell"] and 1.9 < incident["start_s"] < 3.6
    assert [result["postures"][end]["posture"] for end in (0, -1)] == ["standing", "lying"]


def test_json_the_timeline_and_the_python_api_agree(fall):
    (result,) = results(fall)
    assert_is_the_fall(result)
    assert (result["source"], result["frames"], result["truncated"]) == (str(fall), 407, False)
    assert api.analyze(fall).to_json() == result
    assert "ALERT" in afoot("analyze", fall).stdout


def test_onnx_runtime_alone_finds_it_too(fall):
    assert_is_the_fall(*results(fall, AFOOT_RUNTIME="onnxruntime"))


@pytest.mark.parametrize("options", [[], ["--every-frame"]])
def test_a_keypoints_file_gives_the_same_results_as_its_videos(fall, clips, tmp_path, options):
    file = tmp_path / "skeletons.jsonl"
    original = results(fall, clips / "urfd-adl-36.mp4", "--keypoints", file, *options)
    lines = [json.loads(line) for line in file.read_text().splitlines()]
    assert len(lines) == sum(result["frames" if options else "frames_analysed"] for result in original)
    assert lines[0]["people"] == [] and len(lines[-1]["people"][0]["keypoints"]) == 18
    for before, after in zip(original, results(file), strict=True):
        assert (after["incidents"], after["postures"]) == (before["incidents"], before["postures"])


def test_a_render_has_the_skeleton_and_no_picture(fall, tmp_path):
    results(fall, "--render", tmp_path / "out.mp4")
    with av.open(tmp_path / "out.mp4") as video:
        *_, last = video.decode(video=0)
        assert last.time == pytest.approx(16.2, abs=0.2)
    assert 0.001 < (last.to_ndarray(format="gray") > 60).mean() < 0.1


@pytest.mark.parametrize(("turn", "degrees"), [("transpose=1", 90), ("transpose=2", 270), ("hflip,vflip", 180)])
def test_scenario_23_rotation_metadata(fall, tmp_path, turn, degrees):
    ffmpeg("-i", fall, "-t", 6, "-vf", turn, tmp_path / "turned.mp4")
    with av.open(tmp_path / "turned.mp4") as source, av.open(tmp_path / "phone.mp4", "w") as phone:
        stream = phone.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(degrees)
        for packet in source.demux():
            if packet.size:
                packet.stream = stream
                phone.mux(packet)
    assert_is_the_fall(*results(tmp_path / "phone.mp4"))


def test_scenario_23_variable_frame_rate(fall, tmp_path):
    ffmpeg("-i", fall, "-vf", "select='between(t,2,4)+not(mod(n,5))'", "-fps_mode", "vfr", tmp_path / "uneven.mkv")
    (result,) = results(tmp_path / "uneven.mkv")
    assert_is_the_fall(result)
    assert result["duration_s"] == pytest.approx(16.3, abs=0.2) and not result["truncated"]


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi"])
def test_scenario_24_a_cut_off_recording(fall, tmp_path, suffix):
    path = tmp_path / f"cut.{suffix}"
    ffmpeg("-i", fall, "-g", 10, "-q:v", 3, *["-movflags", "faststart"] * (suffix == "mp4"), path)
    assert not results(path)[0]["truncated"]
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    (result,) = results(path)
    assert_is_the_fall(result)
    assert result["truncated"] and result["duration_s"] < 14


def test_a_folder_and_a_picture(fall, tmp_path):
    ffmpeg("-ss", 1.5, "-i", fall, "-frames:v", 1, tmp_path / "A.JPG")
    shutil.copy(fall, tmp_path / "b.mp4")
    (tmp_path / "notes.txt").write_text("not a recording")
    picture, video = results(tmp_path)
    assert [span["posture"] for span in picture["postures"]] == ["standing"]
    assert_is_the_fall(video)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.mp4", None, "No such file"),
        ("empty.mp4", b"", "empty"),
        ("words.mp4", b"hello\n" * 99, "not a video"),
        ("words.txt", b"hello\n" * 999, "not a video"),
        ("words.jpg", b"hello", "not a picture"),
        ("other.jsonl", b'{"people": 3}\n', "line 1"),
        ("deep.jsonl", b'{"a":' * 9000, "line 1"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_input_gets_one_line_and_the_rest_still_run(clips, tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    run = afoot("analyze", "--json", tmp_path / name, clips / "urfd-fall-22.mp4")
    (line,) = run.stderr.splitlines()
    assert run.returncode == 2 and name in line and cause in line
    assert len(run.stdout.splitlines()) == 1


def test_outputs_never_destroy_an_input_or_an_earlier_result(fall, tmp_path):
    size, earlier = fall.stat().st_size, tmp_path / "earlier.jsonl"
    earlier.write_text("kept")
    assert afoot("analyze", fall, "--render", fall).returncode == 2
    assert afoot("analyze", tmp_path / "typo.mp4", "--keypoints", earlier).returncode == 2
    assert (fall.stat().st_size, earlier.read_text(), len(list(tmp_path.iterdir()))) == (size, "kept", 1)


def test_evaluate_counts_misses_and_false_alerts_per_hour(clips, tmp_path):
    rows = [("le2i-01", "floor,lying,1.88,3.2"), ("le2i-12", "safe,,,"), ("urfd-adl-24", "floor,standing,,")]
    lines = [f"{clips / name}.mp4,{labels}" for name, labels in rows]
    (tmp_path / "labels.csv").write_text("\n".join(["clip,ends,posture,fall_start_s,fall_end_s", *lines]))
    score = json.loads(afoot("evaluate", tmp_path, "--json").stdout)
    assert [score[key] for key in ("on_floor", "missed", "false_alerts", "late", "postures_wrong")] == [2, 1, 1, 0, 0]
    assert score["false_alerts_per_hour"] == pytest.approx(1 / score["hours"], rel=0.01)
