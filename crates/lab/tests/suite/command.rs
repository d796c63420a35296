//! `cargo lab`, as a reader types it.

use crate::{built, expect_text, kernel_file};
use anyhow::{Result, ensure};
use gpu::Device;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use testing::{Suite, program, run_program};

const LAB: &str = env!("CARGO_BIN_EXE_lab");

/// Hand-written, as another compiler might write it: 32-bit shared addresses, and no line table.
const BARE: &str = ".version 7.0\n.target sm_70\n.address_size 64
.visible .entry scale(.param .u64 data, .param .f32 factor, .param .u32 shift) {
.reg .b32 %r<4>; .reg .f32 %f<3>; .reg .b64 %rd<3>; .shared .align 4 .f32 tile[4];
ld.param.u64 %rd0, [data]; ld.param.f32 %f0, [factor]; ld.param.s32 %r3, [shift];
mov.u32 %r0, %tid.x; mul.wide.u32 %rd1, %r0, 4; add.s64 %rd2, %rd0, %rd1;
ld.global.f32 %f1, [%rd2];
mov.u32 %r1, tile; mad.lo.s32 %r2, %r0, 4, %r1; st.shared.f32 [%r2], %f1; ld.shared.f32 %f1, [%r2];
cvt.rn.f32.s32 %f2, %r3; fma.rn.f32 %f1, %f1, %f0, %f2; st.global.f32 [%rd2], %f1;
}";

#[rustfmt::skip]
const BAD_ARGUMENTS: &[(&str, &str)] = &[
    ("add --grid 1 --block 1 f32[1] f32[1]", "takes 3 argument(s), and was given 2: add(a: &[f32]"),
    ("add --grid 1 --block 1 f64[1] f32[1] f32[1]", "argument 1, for `a: &[f32]`: the buffer holds f64"),
    ("add --grid 1 --block 1 f32[1] f32[1,x] f32[1]", "argument 2, for `b: &[f32]`: element 1: `x` is not"),
    ("add --grid 1 --block 1 f32[1 f32[1] f32[1]", "expected `]` after character 5"),
    ("add --grid 1 --block 1 [1,2] f32[1] f32[1]", "type must come before the `[`, as in 'f32[1,2]'"),
    ("add --grid 1 --block 1 5 f32[1] f32[1]", "`5` is not a buffer"),
    ("add --grid 1 --block 1 f32[0;99999999999] f32[1] f32[1]", "the limit for all buffers"),
    ("add --grid 1 --block 1 gone.npy f32[1] f32[1]", "cannot read gone.npy"),
    ("naive_transpose --grid 1 --block 1 f32[1] f32[1] -1", "-1 does not fit in type u32"),
    ("global_1 --grid 1 --block 1 u32[0] u8[250..260] u8[0]", "256 does not fit in type u8"),
    ("ad --grid 1 --block 1", "no kernel `ad`; the kernels are: add"),
    ("add --grid 2000000000 --block 1024 f32[1] f32[1] f32[1]", "the simulator's limit"),
    ("add --grid 1,2,3,4 --block 1", "one to three whole numbers"),
];

pub fn add(suite: &mut Suite) {
    suite.on_both("command::json_has_exact_values_and_nulls", |device| {
        let (status, json, _) = run_json(
            device,
            &ready("patterns.rs")?,
            "add --grid 1 --block 8 f32[0.1,inf,nan] f32[0;3] f32[_;4]",
        )?;
        assert_eq!((status, &json["device"]), (0, &json!(device.id().to_string())));
        assert_eq!(json["buffers"]["out"], json!([0.1, "inf", "NaN", null]));
        let (_, bytes, _) = run_json(
            device,
            &ready("patterns.rs")?,
            "global_1 --grid 1 --block 2 u32[0,1] u8[255,165] u8[_;3]",
        )?;
        assert_eq!(bytes["buffers"]["out"], json!([255, 165, null]));
        let (_, wide, _) = run_json(
            device,
            &ready("patterns.rs")?,
            "global_8 --grid 1 --block 1 u32[0] u64[18446744073709551615] u64[0]",
        )?;
        assert_eq!(wide["buffers"]["out"], json!([u64::MAX]));
        if device.is_simulator() {
            assert_eq!(
                [&json["findings"][0]["kind"], &json["findings"][0]["severity"]],
                ["unwritten", "warning"]
            );
            assert_eq!(json["counters"]["global_load_sectors"], 2);
        } else {
            assert_eq!((&json["counters"], &json["findings"]), (&Value::Null, &json!([])));
        }
        Ok(())
    });
    suite.on_both("command::printing_keeps_out_of_the_json", |device| {
        let (status, _, printed) =
            run_json(device, &ready("printing.rs")?, "percent --grid 1 --block 1 12.34")?;
        assert_eq!(
            (status, printed.trim_end()),
            (0, "12.3% of %d and %s, [Some(1267650600228229401496703205376), None]")
        );
        Ok(())
    });
    suite.on_both("command::what_kills_a_gpu_is_a_finding", |device| {
        for (launch, kind) in [
            ("misaligned --grid 1 --block 1 u32[0;4] u64[_;1]", "misaligned"),
            ("waits_for_nobody --grid 1 --block 1 u32[0] --max-steps 100000", "no-progress"),
            ("late_guard --grid 400000 --block 1024 f32[0] f32[0] 4000000000 --max-steps 1000000", "out-of-bounds"),
        ] {
            // Only a GPU needs so wild an access before it notices.
            let launch = if device.is_simulator() { launch.replace("400000 ", "1 ") } else { launch.into() };
            let (status, json, _) = run_json(device, &ready("mistakes.rs")?, &launch)?;
            assert_eq!((status, &json["findings"][0]["kind"]), (1, &json!(kind)));
            assert_eq!(json["findings"][0]["file"], kernel_file("mistakes.rs").display().to_string());
        }
        Ok(())
    });
    suite.test("command::cuda_lines_are_quoted_and_names_unmangled", cuda_lines_and_names);
    suite.on_both("command::bare_ptx_and_npy_files", bare_ptx_and_npy);
    suite.on_sim("command::saving_changes_no_input", saving_changes_no_input);
    suite.on_sim("command::any_negative_number_is_an_argument", negative_numbers);
    suite.test("command::bad_arguments_name_their_position", || {
        let file = ready("patterns.rs")?.display().to_string();
        for (arguments, words) in BAD_ARGUMENTS {
            let (status, text) = run_program(
                LAB,
                &[
                    &["run", &file, "--device", "sim"][..],
                    &arguments.split(' ').collect::<Vec<_>>(),
                ]
                .concat(),
            )?;
            ensure!(status == Some(2), "`{arguments}` ended with {status:?}: {text}");
            expect_text(&text, &[words])?;
        }
        Ok(())
    });
    suite.test("command::a_misspelt_lab_suggests_the_nearest", || {
        expect_text(&run_program(LAB, &["check", "colatz"])?.1, &["nearest is `collatz`"])
    });
    suite.test("command::new_leaves_what_is_there_alone", || {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("Cargo.toml");
        fs::write(&file, "mine")?;
        for (path, words) in [(folder.path(), "is not empty"), (&file, "cannot make a project")] {
            let (status, text) = run_program(LAB, &["new", &path.to_string_lossy()])?;
            assert_eq!(status, Some(2));
            expect_text(&text, &[words])?;
        }
        assert_eq!((fs::read_dir(&folder)?.count(), fs::read(&file)?), (1, b"mine".into()));
        Ok(())
    });
    suite.test("command::new_finds_a_name_that_cargo_takes", || {
        crate::need_tools()?;
        for (folder, name) in [("My Kernels!", "my-kernels"), ("3d", "my-3d"), ("gpu", "my-gpu")] {
            expect_text(&run_program(LAB, &["new", folder])?.1, &[&format!("project `{name}`")])?;
        }
        Ok(())
    });
    suite.test("command::doctor_names_what_is_missing", || {
        ensure!(lab::root().join("kernels").is_dir(), testing::Ignored("needs a checkout".into()));
        let output =
            program(LAB).arg("doctor").env("KERNEL_TOOLS", tempfile::tempdir()?.path()).output()?;
        assert_eq!(output.status.code(), Some(1));
        expect_text(
            &String::from_utf8_lossy(&output.stdout),
            &["ok       Rust: 1.95.0", "missing  LLVM", "mend it with: cargo lab setup"],
        )
    });
}

fn ready(name: &str) -> Result<std::path::PathBuf> {
    built(name).map(|_| kernel_file(name))
}

/// The exit status, the JSON, and standard error.
fn run_json(device: &Device, file: &Path, arguments: &str) -> Result<(i32, Value, String)> {
    let mut command = program(LAB);
    command.current_dir(file.parent().unwrap_or(file)).arg("run").arg(file);
    let output = command
        .args(arguments.split(' '))
        .args(["--json", "--device", &device.id().to_string()])
        .output()?;
    Ok((
        output.status.code().unwrap_or(-1),
        serde_json::from_slice(&output.stdout)?,
        String::from_utf8_lossy(&output.stderr).into(),
    ))
}

/// Its store is inlined from a header, and its source has moved since it was compiled.
fn cuda_lines_and_names() -> Result<()> {
    const PTX: &str = r#".version 7.0
        .target sm_70
        .address_size 64
        .visible .entry _Z4fillILi3EEvPf(.param .u64 _Z4fillILi3EEvPf_param_0) {
        .shared .align 4 .b8 _ZZ4fillILi3EEvPfE4tile[8];
        .loc 1 1 0
        .loc 1 3 3
        .loc 2 70 1, function_name $L__info_string0, inlined_at 1 3 3
        .loc 2 90 1, function_name $L__info_string1, inlined_at 2 70 1
        st.shared.u32 [_ZZ4fillILi3EEvPfE4tile+8], 1;
        ret; }
        .file 1 "/gone/fill.cu"
        .file 2 "/gone/put.h"
        "#;
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("fill.ptx");
    fs::write(&file, PTX)?;
    fs::write(
        file.with_extension("cu"),
        "void fill(float* x) {\n  float tile[2];\n  put(tile + 2);\n}",
    )?;
    let run = |kernel: &str| {
        let launch = ["--grid=1", "--block=1", "--device=sim", "f32[0]"];
        run_program(LAB, &[&["run", &file.to_string_lossy(), kernel], &launch[..]].concat())
    };
    for kernel in ["fill<3>", "_Z4fillILi3EEvPf"] {
        let words = ["fill<3>_param_0 = [0.0]", "fill.cu:3", "put(tile + 2);", "writes `tile[2]`"];
        expect_text(&run(kernel)?.1, &words)?;
    }
    expect_text(&run("fill")?.1, &["the kernels are: fill<3>"])
}

fn bare_ptx_and_npy(device: &Device) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("scale.ptx");
    fs::write(&file, format!("\u{feff}{}", BARE.replacen('\n', "\r", 2).replace('\n', "\r\n")))?;
    let scale =
        |arguments: &str| run_json(device, &file, &format!("scale --grid 1 --block 2 {arguments}"));
    assert_eq!(scale("f32[1,2] 2.5 -3 --save out")?.1["buffers"], json!({ "data": [-0.5, 2.0] }));
    assert_eq!(scale("out/data.npy 2 0")?.1["buffers"], json!({ "data": [-1.0, 4.0] }));

    let npy = |header: &str, data: &[u8]| {
        [b"\x93NUMPY\x01\x00", &[header.len() as u8 + 1, 0][..], header.as_bytes(), b"\n", data]
            .concat()
    };
    let big_endian = [1.5f32.to_be_bytes(), 4f32.to_be_bytes()].concat();
    fs::write(
        folder.path().join("x.npy"),
        npy("{'descr': '>f4', 'fortran_order': False, 'shape': (1, 2)}", &big_endian),
    )?;
    assert_eq!(scale("x.npy 1 0")?.1["buffers"], json!({ "data": [1.5, 4.0] }));
    for (bytes, words) in [
        (npy("{'descr': '<f4', 'fortran_order': False, 'shape': (3,)}", &big_endian), "cut short"),
        (
            npy("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 2)}", &[0; 16]),
            "Fortran order",
        ),
        (
            npy("{'descr': '<c8', 'fortran_order': False, 'shape': (1,)}", &[0; 8]),
            "<c8, is not one of Rust's",
        ),
        (
            npy(
                "{'descr': '<f4', 'fortran_order': False, 'shape': (999999999999, 999999999999)}",
                &[],
            ),
            "its shape is past any limit",
        ),
        (
            npy("{'descr': '<f4', 'fortran_order': False, 'shape': (999999999,)}", &[]),
            "the limit for all buffers",
        ),
        (b"1,2,3".to_vec(), "not a NumPy"),
    ] {
        fs::write(folder.path().join("x.npy"), bytes)?;
        let (status, json, _) = scale("x.npy 1 0")?;
        assert_eq!(status, 2);
        expect_text(json["error"].as_str().unwrap_or_default(), &[words])?;
    }
    if device.is_simulator() {
        let (status, json, _) = scale("f32[1] 1 0")?;
        assert_eq!(
            (status, &json["findings"][0]["kind"], &json["findings"][0]["line"]),
            (1, &json!("out-of-bounds"), &json!(8))
        );
    }
    Ok(())
}

fn saving_changes_no_input(device: &Device) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let at = |name: &str| folder.path().join(name);
    let file = at("scale.ptx");
    fs::write(&file, BARE)?;
    let scale =
        |arguments: &str| run_json(device, &file, &format!("scale --grid 1 --block 2 {arguments}"));
    // An earlier result is replaced.
    assert_eq!(scale("f32[7,7] 1 0 --save .")?.0, 0);
    assert_eq!(scale("f32[1,2] 1 0 --save .")?.0, 0);
    let saved = fs::read(at("data.npy"))?;

    let mut folders = vec![".", "new/..", "linked", "source"];
    for (name, original) in [("linked", at("data.npy")), ("source", file.clone())] {
        fs::create_dir(at(name))?;
        fs::hard_link(original, at(name).join("data.npy"))?;
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path(), at("alias"))?;
    folders.extend(cfg!(unix).then_some("alias"));
    for name in folders {
        let (status, json, _) = scale(&format!("data.npy 2 0 --save {name}"))?;
        assert_eq!(status, 2, "{name}");
        expect_text(json["error"].as_str().unwrap_or_default(), &["would overwrite"])?;
    }
    assert_eq!((fs::read(at("data.npy"))?, fs::read_to_string(&file)?), (saved, BARE.into()));

    // An input that the kernel has not changed is no obstacle.
    let (status, json, _) = scale("data.npy 1 0 --save .")?;
    assert_eq!((status, &json["buffers"]["data"]), (0, &json!([1.0, 2.0])));
    for text in ["W=a,b.npy", "map(a,b.npy, 4x8, 2x4, 0)"] {
        ensure!(simulator::arguments::files_in(text).contains(&"a,b.npy"), "{text}");
    }
    Ok(())
}

fn negative_numbers(device: &Device) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("scale.ptx");
    fs::write(&file, BARE)?;
    for (numbers, expected) in [
        ("-1e-3 0", json!(-0.001)),
        ("-.5 -1_000", json!(-1000.5)),
        ("--large-shared -inf -0x10", json!("-inf")),
        ("-2.5E+1f32 -1", json!(-26.0)),
    ] {
        // Options follow the numbers, and must still be read as options.
        let launch = format!("scale f32[1] {numbers} --grid 1 --block 1");
        assert_eq!(run_json(device, &file, &launch)?.1["buffers"]["data"][0], expected);
    }
    Ok(())
}
