import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from tests.jousting_site.evening import Evening
from tests.jousting_site.host import complaint, run


def ask(database, query):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(query).fetchone()[0]


@pytest.mark.long
def test_a_backup_made_during_play_can_be_restored(new_site, tmp_path):
    evening = Evening(new_site.start())
    before = evening.ride_a_bout()
    with ThreadPoolExecutor() as threads:
        backing_up = threads.submit(run, new_site, "backup")
        while not backing_up.done():
            evening.ride_a_bout()
    backup = Path(backing_up.result().stdout.strip())
    assert list((tmp_path / "data/backups").resolve().iterdir()) == [backup]
    assert backup.stat().st_mode & 0o777 == 0o600
    assert ask(backup, "PRAGMA integrity_check") == "ok"
    finished = ask(backup, "SELECT count(*) FROM bouts_bout WHERE status = 'finished'")
    assert finished == ask(backup, "SELECT count(*) FROM bouts_ride WHERE status = 'resolved'") >= 1
    assert "already exists" in complaint(run(new_site, "backup", backup))
    assert "Cannot write the backup" in complaint(run(new_site, "backup", backup / "within-a-file"))

    after = evening.ride_a_bout()
    assert "Stop it" in complaint(run(new_site, "restore", backup))
    new_site.kill()
    assert (tmp_path / "data/jousting.sqlite3-wal").stat().st_size
    aside = Path(run(new_site, "restore", backup).stdout.strip().partition(" is in ")[2])
    assert ask(aside / "jousting.sqlite3", "SELECT count(*) FROM bouts_bout WHERE status = 'finished'") > finished
    new_site.start()
    assert evening.winner_of(before) == "a"
    assert evening.anna.get(before).status_code == 200
    assert evening.anna.get(after).status_code == 404


@pytest.mark.long
def test_an_upgrade_waits_for_its_backup(new_site, tmp_path):
    database, backups = tmp_path / "data/jousting.sqlite3", tmp_path / "data/backups"
    applied = "SELECT count(*) FROM django_migrations"
    assert run(new_site, "migrate", "campaigns").returncode == 0
    old = ask(database, applied)

    backups.write_text("In the way.")
    assert "Cannot write the backup" in complaint(run(new_site))
    assert ask(database, applied) == old

    backups.unlink()
    new_site.start()
    [copy] = backups.resolve().iterdir()
    assert f"A copy from before is at {copy}" in new_site.output
    assert ask(copy, applied) == old < ask(database, applied)


@pytest.mark.parametrize(
    ("content", "words"), [(None, "No such file"), ("", "not a whole copy"), ("{}", "not a whole copy")]
)
def test_a_restore_of_something_else_changes_nothing(content, words, new_site, tmp_path):
    (tmp_path / "data").mkdir()
    (database := tmp_path / "data/jousting.sqlite3").write_text("As it was.")
    if content is not None:
        (tmp_path / "other").write_text(content)
    assert words in complaint(run(new_site, "restore", tmp_path / "other"))
    assert database.read_text() == "As it was."


def test_commands_in_the_wrong_data_folder_say_so(new_site):
    assert "Check JOUSTING_DATA" in complaint(run(new_site, "changepassword", "morgan"))
    assert "Is JOUSTING_DATA right?" in complaint(run(new_site, "backup"))
