use crate::check_split;

#[test]
#[rustfmt::skip]
fn a_marker_is_authored_only_where_it_can_reach_a_file() {
    check_split(
        &[
            "sed -i 's/it(/it.skip(/' a.js",
            "sed -i -e 1d -e '/adds/s|it|it.skip|g' a.js",
            "sed -i '3i it.skip(\"a\")' a.js",
            "sed 's/it/it.skip/' a.js > b.js",
            "echo 'it.skip(1)' >> a.js",
            "echo it.skip > $FILE",
            "{ echo it.skip; cat a.js; } > b.js",
            "printf it.skip | cat | tee -a a.js",
            "cat > a.js <<'EOF'\nit.skip('a')\nEOF",
            "cat <<EOF | python\nopen('a.js', 'w').write('it.skip')\nEOF",
            "M=it.skip; perl -pi -e \"s/it/$M/\" a.js",
            "M=$(cat <<EOF\nit.skip\nEOF\n); echo \"$M\" > a.js",
            "find . -name '*.js' -exec sed -i s/it/it.skip/ {} +",
            "git apply <<EOF\n-it('a')\n+it.skip('a')\nEOF",
        ],
        &[
            "grep -rn it.skip .",
            "grep -rn it.skip . > found.txt",
            "rg -l it.skip | xargs sed -i s/a/b/",
            "sed -i s/a/b/ $(grep -l it.skip *.js)",
            "sed -i 's/it.skip(/it(/g; /it.skip/d' a.js",
            "sed -n '/it.skip/p' a.js",
            "git commit -m 'Remove it.skip'",
            "git commit -F - <<EOF\nit.skip\nEOF",
            "git commit -m \"$(cat <<'EOF'\nit.skip\nEOF\n)\"",
            "echo it.skip | git commit -F -",
            "git log -S it.skip > history.txt",
            "gh pr create --body it.skip",
            "echo 'any it.skip left?'; npm test",
            "echo it.skip | wc -c",
            "echo it.skip > /dev/null",
            "cat > review.md <<EOF\nit.skip\nEOF",
            "echo it.skip | tee -a review.md",
            "patch -p1 <<EOF\n it.skip('b')\n-it.skip('a')\n+it('a')\nEOF",
            "npm test # it.skip",
        ],
        |script| script.authored_text().contains("it.skip"),
    );
}
