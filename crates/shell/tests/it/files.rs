use gate_shell::Script;

use crate::check;

fn written(script: &Script) -> String {
    script.written_files().join(" ")
}

#[test]
#[rustfmt::skip]
fn redirections_and_utilities() {
    check(&[
        ("echo x > a; echo y >> a 2> b", "a b"),
        ("cd src && cat > ../t/é.py <<EOF\nx > y\nEOF", "t/é.py"),
        ("make >/dev/null 2>&1 | tee -a log /dev/stderr", "log"),
        ("sed -i 's/a/b/' x.py /y.py", "x.py /y.py"),
        ("sed -i '' -e s/a/b/ -e s/c/d/ x.py", "x.py"),
        ("sed -Ei.bak s/a/b/ src/*.py", "src/*.py"),
        ("sed -n p x.py", ""),
        ("for f in a b; do sed -i 1d $f.py; done", "a.py b.py"),
        ("perl -0pi -e 's/a/b/' x.pl; perl -Ilib y.pl", "x.pl"),
        ("awk -i inplace -v n=1 '{print}' x; yq -i .a=1 y; sd a b z", "x y z"),
        ("cp -r a b; cp c d/e f; cp /x/g .", "b f/c f/e g"),
        ("mv a b; mv -t d c", "b a d/c c"),
        ("rm -rf -- -a b; touch -d now c; dd if=x of=d", "-a b c d"),
        ("git mv a b; git -C d rm c; git rm --cached e", "b a d/c"),
        ("git mv a d/", "d/a a"),
        ("git checkout main -- a; git restore -s main b; git restore --staged c", "a b"),
        ("patch -p1 <<EOF\n--- a/x.c\n+++ b/x.c\t2024\n@@\nEOF", "x.c"),
        ("git apply <<EOF\n--- /dev/null\n+++ b/new.c\nEOF", "new.c"),
        ("patch x.c fix.diff; patch --dry-run y.c fix.diff", "x.c"),
    ], written);
}

#[test]
#[rustfmt::skip]
fn what_is_not_named_is_left_out() {
    check(&[
        ("black a.py; prettier --write b.js; cargo fmt", ""),
        ("echo x > $F; rm ~/a; cd $D; rm b", ""),
        ("find . -exec sed -i 1d {} +; ls | xargs rm", ""),
        ("docker exec box sh -c 'rm /a; echo > /b'", ""),
        ("echo 'a > b'; [[ a > b ]]; (( a > b ))", ""),
    ], written);
}

#[test]
#[rustfmt::skip]
fn inline_programs() {
    check(&[
        ("python -c \"open('a.py', 'w').write(open('b.py').read())\"", "a.py"),
        ("python - <<EOF\np = 'a.py'\nopen(p, mode='a')\np = 'b.py'\nopen(p)\nEOF", "a.py"),
        ("python <<EOF\np = pathlib.Path(r'a.py')  # don't\np.write_text('x')\nEOF", "a.py"),
        ("cd d; uv run python -c 'Path(\"a.py\").write_text(s)'", "d/a.py"),
        ("python <<EOF\ndef fix(p, a):\n  open(p, 'w')\nfix('a.py', 'x')\nshow('b.py')\nEOF", "a.py"),
        ("python <<EOF\ns = '''\nopen('a.py', 'w')\n'''\nEOF", ""),
        ("python -c \"p = 'src' + n; open(p, 'w'); open(f'{d}/a.py', 'w')\"", ""),
        ("python -c \"(root / Path('a.py')).write_text(s)\"", ""),
        ("python run.py <<EOF\nopen('a.py', 'w')\nEOF", ""),
        ("node -e \"const f = 'a.js'; fs.writeFileSync(f, fs.readFileSync('b.js'))\"", "a.js"),
        ("python <<EOF\nfor p in ['a.py',\n  'b.py']:\n  open(p, 'w')\nfor p in ['c.py']: open(p)\nEOF", "a.py b.py"),
        ("python <<EOF\nd = {'a.py': 'x.y'}\nfor p, s in d.items(): Path(p).write_text(s)\nEOF", "a.py"),
        ("python <<EOF\nfor p, s in [('a.py', 'x.y')]: open(p, 'w')\nEOF", "a.py"),
        ("python <<EOF\nfor p in glob('*.py'): open(p, 'w')\nEOF", ""),
        ("ruby -e 'File.write(\"a.rb\", s)'", "a.rb"),
    ], written);
}
