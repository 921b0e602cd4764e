from core.storage.scratch import ScratchFolders


def test_a_sweep_takes_what_a_dead_process_left_and_spares_what_is_in_use(tmp_path):
    with ScratchFolders(tmp_path).folder() as in_use:
        (tmp_path / "dead").mkdir()
        (tmp_path / "dead/applicants.csv").write_text("a")
        ScratchFolders(tmp_path).sweep()
        assert [path for path in tmp_path.iterdir() if path.is_dir()] == [in_use]
    assert not list(tmp_path.iterdir())
