import json
import tracemalloc
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.cast import new_dm, words
from tests.tournaments.backups.saga import SAMPLE, restored, row_counts, sample, upload
from tournaments.core import limits

MARKED = b'{"format":"jousting-campaign","version":1,"guests":'


@pytest.fixture
def dm(db):
    return new_dm("nimue")


def command(*arguments):
    call_command("restore_campaign", *map(str, arguments), stdout=(said := StringIO()))
    return said.getvalue()


@pytest.mark.parametrize(
    ("start", "item", "end", "cause"),
    [
        (b"[", b"[],", b"[]]", "not a campaign's backup"),
        (b'{"rows":[', b'{"id":1,"format":"csv"},', b"1]}", "not a campaign's backup"),
        (MARKED + b"[", b"[],", b"[]]}", "most of it is something else"),
        (MARKED + b"[", b"0.5,", b"1]}", "most of it is something else"),
    ],
)
def test_a_large_file_that_is_no_backup_is_never_held_in_memory(dm, tmp_path, start, item, end, cause):
    size, file = 20 * limits.MEGABYTE, tmp_path / "other.json"
    file.write_bytes(start + item * (size // len(item)) + end)
    before = row_counts()
    assert cause in words(upload(dm, file.read_bytes()).text)
    tracemalloc.start()
    try:
        with pytest.raises(CommandError, match=cause):
            command(file)
        assert tracemalloc.get_traced_memory()[1] < size / 2
    finally:
        tracemalloc.stop()
    assert row_counts() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_large_backup_that_another_program_saved_again_is_restored(dm, encoding):
    content = json.dumps(sample(), indent=160, sort_keys=True, separators=(",", " : ")).encode(encoding)
    assert len(content) > limits.MEGABYTE
    assert restored(dm, content).campaign.bouts.count() == len(sample()["bouts"])


def test_the_densest_kind_of_backup_is_plausible_at_any_size(dm, tmp_path):
    backup = sample() | {"version": 9999}
    ride = {"dice": {}, "picks": {side: {"aim": "CP", "by": 1, "position": 4} for side in "ab"}}
    backup["bouts"][0]["rides"] = [ride | {"told_at": "2025-06-21T19:30:00+00:00"}] * 100_000
    (file := tmp_path / "long.json").write_text(json.dumps(backup, separators=(",", ":")))
    with pytest.raises(CommandError, match="from a newer version"):
        command(file)


def test_a_backup_too_large_to_upload_says_so_and_the_command_restores_it(cast, monkeypatch, tmp_path):
    def in_a_browser(query=""):
        return cast.dm.client.get(cast.dm.url("backup") + query, headers={"Accept": "text/html,*/*"})

    whole = in_a_browser().content
    monkeypatch.setattr(limits, "BACKUP_BYTES", len(whole) - 1)
    assert "jousting restore_campaign" in in_a_browser().text
    for download in (in_a_browser("?anyway"), cast.dm.get("backup")):
        assert download.content == whole
        assert "too-large-to-upload.json" in download["Content-Disposition"]
    (file := tmp_path / "large.json").write_bytes(whole)
    assert "Restored “Morgan's campaign (restored)” for morgan" in command(file)
    assert cast.dm.user.campaigns.latest("pk").knights.count() == 2


def test_the_command_says_what_it_lacks(db, tmp_path):
    with pytest.raises(CommandError, match="no DM yet"):
        command(SAMPLE)
    _, viviane = new_dm("nimue"), new_dm("viviane")
    with pytest.raises(CommandError, match=r"with --dm NAME\. The DMs are: nimue, viviane"):
        command(SAMPLE)
    with pytest.raises(CommandError, match="No DM is called merlin"):
        command(SAMPLE, "--dm", "merlin")
    with pytest.raises(CommandError, match=r"Cannot read .*: No such file"):
        command(tmp_path / "gone.json", "--dm", "nimue")
    command(SAMPLE, "--dm", "Viviane")
    assert viviane.user.campaigns.count() == 2


def test_each_restored_copy_has_a_name_of_its_own(cast):
    backup = cast.dm.get("backup").content
    names = [restored(cast.dm, backup).campaign.name for _ in range(2)]
    assert names == ["Morgan's campaign (restored)", "Morgan's campaign (restored 2)"]
