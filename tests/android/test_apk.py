import io
import shutil
import struct
import subprocess
import zipfile

import pytest
from elftools.elf.elffile import ELFFile

import made
from accidents import suffer
from leafbit_android import code

LIBC = {"calloc", "malloc", "free", "memcpy", "memset", "memcmp", "strcmp", "sched_yield"}
LIBC |= {f"pthread_{name}" for name in ("create", "join")}
LIBC |= {f"pthread_mutex_{name}" for name in ("init", "lock", "unlock", "destroy")}
LIBC |= {f"pthread_cond_{name}" for name in ("init", "wait", "broadcast", "destroy")}


def output(*command):
    return subprocess.check_output(command, text=True)


def certificate(apk):
    return output("apksigner", "verify", "--print-certs", apk)


def symbols(content, defined):
    table = ELFFile(io.BytesIO(content)).get_section_by_name(".dynsym")
    return {
        s.name for s in table.iter_symbols() if s.name and (s["st_shndx"] != "SHN_UNDEF") == defined
    }


def test_it_is_signed_small_and_asks_for_no_permission(apk):
    assert "CN=leafbit" in certificate(apk)
    assert apk.stat().st_size <= 20e6
    badging = output("aapt2", "dump", "badging", apk)
    assert "dkVersion:'23'" in badging
    assert "targetSdkVersion:'35'" in badging
    assert "uses-permission" not in badging
    assert "locales: '--_--' 'es' 'fr' 'hi' 'sw'" in badging
    subprocess.run(["zipalign", "-c", "4", apk], check=True)


@pytest.mark.parametrize("abi", code.ABIS)
def test_our_library_is_aligned_and_all_its_symbols_resolve(apk, abi):
    with zipfile.ZipFile(apk) as archive:
        entry = archive.getinfo(f"lib/{abi}/libleafbit.so")
        ours, runtime = archive.read(entry), archive.read(f"lib/{abi}/{code.RUNTIME_LIBRARY}")
    name, extra = struct.unpack_from("<2H", apk.read_bytes(), entry.header_offset + 26)
    assert (entry.header_offset + 30 + name + extra) % 16384 == 0
    elf = ELFFile(io.BytesIO(ours))
    assert all(segment["p_align"] % 16384 == 0 for segment in elf.iter_segments("PT_LOAD"))
    tags = list(elf.get_section_by_name(".dynamic").iter_tags())
    assert {tag.needed for tag in tags if hasattr(tag, "needed")} == {
        code.RUNTIME_LIBRARY,
        "libc.so",
    }
    assert "DT_TEXTREL" not in [tag.entry.d_tag for tag in tags]
    assert symbols(ours, defined=False) <= LIBC | symbols(runtime, defined=True)
    methods = ("create", "invoke", "destroy", "version", "kernel")
    assert {f"Java_org_leafbit_Interpreter_{m}" for m in methods} <= symbols(ours, defined=True)
    assert elf["e_flags"] == ELFFile(io.BytesIO(runtime))["e_flags"]  # On ARM, the float ABI.


def test_an_update_has_the_same_key(leafbit, apk, run, tmp_path):
    assert leafbit("apk", run / "tiny-int8.tflite", "--out", tmp_path / "new.apk").status == 0
    assert certificate(tmp_path / "new.apk") == certificate(apk)


def test_a_users_own_key_and_id(leafbit, run, tmp_path, monkeypatch):
    store = "-keystore", tmp_path / "my key", "-storepass", "pass word"
    output("keytool", "-genkeypair", "-keyalg", "RSA", "-dname", "CN=mine", *store)
    command = "apk", run / "tiny-int8.tflite", "--out", tmp_path / "a.apk", "--keystore", store[1]
    made.refused(leafbit(*command), "LEAFBIT_KEYSTORE_PASSWORD")
    monkeypatch.setenv("LEAFBIT_KEYSTORE_PASSWORD", "pass word")
    assert leafbit(*command, "--app-id", "org.example.beans").status == 0
    assert "CN=mine" in certificate(tmp_path / "a.apk")
    assert "name='org.example.beans'" in output("aapt2", "dump", "badging", tmp_path / "a.apk")


def test_what_cannot_be_built_is_refused(leafbit, run, tmp_path, monkeypatch):
    model, out = run / "tiny-int8.tflite", ("--out", tmp_path / "a.apk")
    made.refused(leafbit("apk", run / "model.onnx", *out), "not a .tflite")
    made.refused(leafbit("apk", model, *out, "--app-id", 'a.b"/>'), "application ID")
    made.refused(leafbit("apk", model, *out, "--runtime", model), "AAR")
    monkeypatch.setenv("PATH", "")
    made.refused(leafbit("apk", model, *out), "apt-get install aapt apksigner")
    assert not list(tmp_path.iterdir())


def test_a_kill_or_a_full_disk_leaves_the_earlier_app(leafbit, apk, tmp_path):
    shutil.copy(apk, out := tmp_path / "app.apk")
    command = "apk", "leaf-field", "--out", out
    for _ in suffer(1, *command):
        assert out.read_bytes() == apk.read_bytes()
    assert leafbit(*command).status == 0
    assert certificate(out) == certificate(apk)
    assert apk.stat().st_size < out.stat().st_size <= 20e6
