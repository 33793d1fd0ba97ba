"""clarion_add_kernels and clarion_embed_kernels."""

import random
import re
import shutil

import pytest
from projects import CMAKE, ROOT, Project, clang, run, write

CLANG = clang()
GOOD = "kernel void good(global int* x) { x[0] = 1; }\n"
BAD = "kernel void bad(global int* x) {\n    x[0] = missing;\n}\n"


def configure(project, calls, *options, names=(), status=0):
    """Its program prints the text of each name, and a NUL after it."""
    includes = "".join(f'#include "kernels/{name}.hpp"\n' for name in names)
    prints = "".join(f"print(clarion::kernels::{name});" for name in names)
    program = f"""#include <cstdio>
        {includes}
        template <class Text> void print(Text text) {{ std::fwrite(text.data(), 1, text.size() + 1, stdout); }}
        int main() {{ {prints} }}"""
    write(project.source, {"show.cpp": program})
    rules = f"""
        include("{ROOT}/cmake/EmbedKernels.cmake")
        set(CMAKE_CXX_STANDARD 20)
        add_executable(show show.cpp)
        target_compile_options(show PRIVATE -Wall -Wpedantic -Werror)
        {calls}"""
    return project.configure(rules, "-UCLARION_KERNEL_COMPILER", *options, status=status)


def shown(project):
    project.build()
    run("sh", "-c", "./show > texts", cwd=project.binary)
    return (project.binary / "texts").read_bytes().split(b"\0")[:-1]


@pytest.fixture(scope="module")
def shared_project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("kernels"))


@pytest.fixture
def project(shared_project):
    """One build folder serves them all, since finding the C++ compiler takes longer than a test."""
    shutil.rmtree(shared_project.source, ignore_errors=True)
    return shared_project


@pytest.mark.parametrize("function", ["clarion_add_kernels", "clarion_embed_kernels"])
def test_any_text_arrives(project, function):
    odd = '// ; [ ] ${x} @x@ $<1:a> )opencl" \\; \\\\ ??! größe\n#define TWO \\\n 2\n'.encode() + b"// \xe9\n"
    large = b"constant int table[] = {\n" + b"1234567, 89,\n" * 25_000 + b"};\n"
    good = GOOD.encode()
    cases = {
        "odd": (odd, odd),
        "windows": (b"\xef\xbb\xbf" + odd.replace(b"\n", b"\r\n"), odd),
        "mac": (odd.replace(b"\n", b"\r"), odd),
        "unended": (good.rstrip(), good),
        "empty": (b"", b"\n"),
        "large": (large, large),
    }
    write(project.source, {f"{name}.cl": saved for name, (saved, _) in cases.items()})
    configure(project, f"{function}(show {'.cl '.join(cases)}.cl)", names=cases)
    assert shown(project) == [f'#line 1 "{name}.cl"\n'.encode() + text for name, (_, text) in cases.items()]


@pytest.mark.slow
def test_names(project):
    files = {"my-first kernel.cl": "my_first_kernel", "2d.cl": "_2d", "xor.cl": "xor_", "größe.v2.cl": "größe"}
    write(project.source, dict.fromkeys([*files, "other/2d.cl", "other/far.cl"], GOOD))
    write(project.source, {"other/CMakeLists.txt": "clarion_add_kernels(show far.cl)"})
    listed = " ".join(f'"{file}"' for file in files)
    calls = f"clarion_add_kernels(show {listed})\nadd_subdirectory(other)\nclarion_add_kernels(show other/2d.cl"
    assert "would stand for both" in configure(project, calls + ")", status=1)

    configure(project, calls + " NAME second)", names=[*files.values(), "second", "far"])
    assert shown(project) == [f'#line 1 "{file}"\n{GOOD}'.encode() for file in [*files, "2d.cl", "far.cl"]]


@pytest.mark.slow
def test_two_targets_may_use_one_name(project):
    library = '#include "kernels/k.hpp"\nconst void* theirs() { return &clarion::kernels::k; }\n'
    write(project.source, {"k.cl": GOOD, "lib/k.cl": "// other\n", "lib.cpp": library})
    calls = """
        add_library(lib OBJECT lib.cpp)
        clarion_embed_kernels(lib lib/k.cl)
        clarion_embed_kernels(show k.cl k.cl)
        target_link_libraries(show PRIVATE lib)"""
    configure(project, calls, names=["k"])
    assert shown(project) == [f'#line 1 "k.cl"\n{GOOD}'.encode()]
    # The linker would give both the same one of two global symbols.
    assert "clarion::kernels::k" not in run("nm", "--demangle", "--extern-only", project.binary / "show")


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_edits_to_a_header_are_checked_and_embedded(tmp_path, generator):
    project = Project(tmp_path, generator)
    header = project.source / "in cludés/deep.h"
    write(project.source, {"k.cl": '#include "near.h"\n', "near.h": "#include <deep.h>\n", header: "// one\n"})
    configure(project, 'clarion_add_kernels(show k.cl INCLUDE_DIRECTORIES "in cludés")', names=["k"])
    [text] = shown(project)
    assert b"// one" in text and bytes(tmp_path) not in text
    assert "Embedding" not in project.build()

    header.write_text(BAD)
    for _ in range(2):
        assert f"\n{header}:2:12: error: use of undeclared identifier 'missing'" in project.build(status=None)
    header.write_text("// two\n")
    assert b"// two" in shown(project)[0]

    header.unlink()
    assert "near.h:1:2: error: cannot embed <deep.h>" in project.build(status=None)
    write(project.source, {"near.h": "// three\n"})
    assert b"// three" in shown(project)[0]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (BAD, "k.cl:2:12: error: use of undeclared identifier 'missing'"),
        ('#if 0\n#include "a.h"\n#endif\n' + BAD, "k.cl:5:12: error"),
        ('\n#include "gone.h"\n', 'k.cl:2:2: error: cannot embed "gone.h", which is neither beside'),
        ('#define FILE "a.h"\n#include FILE\n', "k.cl:2:2: error: cannot embed a file that a macro names"),
        ('#include "k.cl"\n', "includes itself more than once"),
        ('#include "a.h"\n' * 1001, "pasted over 1000 times"),
        (GOOD.encode("utf-16"), "k.cl: error: it holds NUL bytes"),
        (GOOD.encode("utf-16-be"), "k.cl: error: it holds NUL bytes"),
        (b" " * (2**24 + 1), "at most 16 MiB"),
    ],
    ids=["typo", "skipped", "missing", "computed", "endless", "many", "utf-16", "utf-16-be", "huge"],
)
def test_faults_fail_the_build(project, source, message):
    write(project.source, {"k.cl": source, "a.h": "\n\n\n"})
    configure(project, "clarion_add_kernels(show k.cl)")
    assert message in project.build(status=None)


def test_definitions_and_check_options(project):
    source = "kernel void k(global T* x) { x[0] = TWICE(FLAG) + get_global_linear_id() + sizeof(TEXT) EMPTY; }\n"
    write(project.source, {"k.cl": source})
    call = 'clarion_add_kernels(show k.cl DEFINITIONS T=x "T=unsigned int" -DFLAG "TWICE(x)=2*x" [[TEXT="a b"]] EMPTY='
    configure(project, call + ")")
    assert "get_global_linear_id" in project.build(status=None)

    configure(project, call + " CHECK_OPTIONS -cl-std=CL2.0 -Werror)", names=["k"])
    assert preprocess("-", input=shown(project)[0].decode()) == preprocess(
        "-DT=unsigned int", "-DFLAG", "-DTWICE(x)=2*x", '-DTEXT="a b"', "-DEMPTY=", "-", input=source
    )

    configure(project, "clarion_add_kernels(show k.cl DEFINITIONS 2=3)")
    assert "the definition '2=3' is neither" in project.build(status=None)


def test_unchecked_files(project):
    piece = '#include "found_at_run_time.h"\n' + BAD
    write(project.source, {"piece.cl": piece, "vendor.cl": piece})
    calls = "clarion_embed_kernels(show piece.cl)\nclarion_add_kernels(show vendor.cl NO_CHECK)"
    assert "Kernels will" not in configure(project, calls, names=["piece"])
    assert 'vendor.cl:1:1: warning: cannot embed "found_at_run_time.h"' in project.build()
    assert shown(project) == [f'#line 1 "piece.cl"\n{piece}'.encode()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("set(CMAKE_FIND_ROOT_PATH /none)\nset(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM ONLY)", "no Clang was found"),
        ("set(CLARION_KERNEL_COMPILER OFF)", "CLARION_KERNEL_COMPILER is off"),
        ("set(CLARION_KERNEL_COMPILER /bin/false)", "'/bin/false' failed on a correct one"),
    ],
)
def test_lack_of_a_compiler_is_told_once(project, setting, message):
    write(project.source, {"a.cl": BAD, "b.cl": BAD})
    output = configure(project, f"{setting}\nclarion_add_kernels(show a.cl)\nclarion_add_kernels(show b.cl)")
    assert output.count("Kernels will not be checked") == 1 and message in output
    project.build()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("show", "has no files"), ("show a.cl b.cl NAME c", "NAME takes one name"), ("a.cl b.cl", "is not a target")],
)
def test_bad_calls(project, arguments, message):
    assert message in configure(project, f"clarion_add_kernels({arguments})", status=1)


def preprocess(*arguments, **options):
    return run(CLANG, "-x", "c", "-E", "-P", "-w", *arguments, **options).split()


def random_lines(rng, includable, depth=0):
    for _ in range(rng.randint(1, 4)):
        name = rng.choice(includable)
        include = rng.choice([f'#include "{name}"', f'  #  include"./{name}" // "c"', f'#include "{name}" /*\n*/'])
        if depth < 2 and rng.random() < 0.3:
            yield rng.choice(["#ifdef A", "#ifndef A", f'#if __has_include("{name}")', "#if __has_include(<no.h>)"])
            for end in [rng.choice(["#else", "#elif B"]), rng.choice(["#endif", "#endif /* ; */", "# endif // ["])]:
                yield from random_lines(rng, includable, depth + 1)
                yield end
        else:
            yield rng.choice(
                [
                    include,
                    include,
                    '/* * /\n#include "no.h"\n#endif\n#pragma once\n**/',
                    '// goes on \\\n#include "no.h"',
                    '"/*" \'"\' "\\"/*" // /*',
                    "#ifdef __cplusplus\n#include <cstdint>\n#endif",
                ]
            )
        yield "__FILE_NAME__ __LINE__;"


@pytest.mark.parametrize("seed", range(12))
def test_pasted_includes_preprocess_as_the_files_do(tmp_path, seed):
    rng = random.Random(seed)
    write(tmp_path, {"leaf.h": "leaf __LINE__", "back.h": '#pragma once\n#include "back.h"\nback'})
    names = ["leaf.h", "back.h"]
    for name in ["a.h", "b.h", "k.cl"]:
        guard = rng.choice(["{}\n", "#pragma once\n{}\n", f"#ifndef G{name[0]}\n#define G{name[0]}\n{{}}\n#endif\n"])
        text = guard.format("\n".join(random_lines(rng, names)))
        write(tmp_path, {name: text.replace("\n", rng.choice(["\n", "\r\n"]))})
        names += [name, name]

    settings = [f"-DSOURCE={tmp_path}/k.cl", "-DHEADER=k.hpp", "-DNAME=k", "-DINLINE=ON"]
    run(CMAKE, *settings, "-P", ROOT / "cmake/WriteKernelHeader.cmake", cwd=tmp_path)
    text = bytes.fromhex("".join(re.findall(r"\\x(..)", (tmp_path / "k.hpp").read_text()))).decode()
    for options in (["-DA"], ["-DB"]):
        assert preprocess(*options, "-", input=text, cwd=ROOT) == preprocess(*options, tmp_path / "k.cl")
