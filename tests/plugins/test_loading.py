import os
from pathlib import Path

import pytest

import mlcore
from support import add_plugin, run, stored_runs, sweep

MODEL = """
import mlcore

def {name}():
    from sklearn.naive_bayes import GaussianNB
    return GaussianNB()

@mlcore.hookimpl
def {hook}(register):
    register({name})
"""


def model(name="bayes", hook="register_models"):
    return MODEL.format(name=name, hook=hook)


def name_files(monkeypatch, *paths):
    monkeypatch.setenv("MLCORE_PLUGINS", os.pathsep.join(map(str, paths)))


def test_several_files_load_and_one_named_twice_loads_once(monkeypatch):
    first, second = (add_plugin(monkeypatch, model(name), name) for name in ("one", "two"))
    name_files(monkeypatch, first, second, "./one.py", "")
    assert [result.status for result in sweep("model=one,two")] == ["finished"] * 2


def test_an_edited_file_is_loaded_again_in_the_same_process(monkeypatch):
    add_plugin(monkeypatch, model("before"))
    run("model=before")
    add_plugin(monkeypatch, model("after"))
    assert run("model=after").status == "finished"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import no_such_package", "ModuleNotFoundError"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        (model() + "    raise RuntimeError('half way')", "half way"),
        (model().replace("bayes()", "bayes(name='x')"), "cannot call a parameter 'name'"),
    ],
)
def test_a_plugin_that_fails_to_load_breaks_only_what_asks_for_it(monkeypatch, source, reason):
    add_plugin(monkeypatch, source)
    assert run().status == "finished"
    with pytest.raises(mlcore.InputError, match=rf"extra\.py failed to load: .*{reason}"):
        run("model=bayes")


def test_commands_name_an_installed_plugin_that_they_skip(cli, monkeypatch, tmp_path):
    record = tmp_path / "site" / "mlcore_gone-1.0.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: mlcore-gone\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[mlcore]\ngone = mlcore_gone\n")
    monkeypatch.setenv("PYTHONPATH", str(record.parent))
    for arguments in ("tracking=none", "--help", "plugins"):
        assert "Skipped the plugin mlcore-gone: ModuleNotFoundError" in cli(arguments).stderr
    assert "mlcore-gone failed to load" in cli("plugins", "mlcore-gone", status=2).stderr


def test_a_missing_file_is_named(cli, monkeypatch):
    name_files(monkeypatch, "absent.py")
    assert f"Skipped the plugin {Path('absent.py').resolve()}" in cli("plugins").stderr


def test_two_plugins_of_one_name_are_both_named(cli, monkeypatch):
    first, second = (add_plugin(monkeypatch, model("knn"), name) for name in ("a", "b"))
    name_files(monkeypatch, first, second)
    assert f"{first} and {second} both provide model=knn" in cli(status=2).stderr


def test_a_plugin_replaces_a_built_in_of_its_name_with_a_note(monkeypatch):
    add_plugin(monkeypatch, model("knn"))
    result = run()
    assert "k" not in result.config["model"]
    assert any("extra.py" in note and "knn" in note for note in result.notes)


def test_a_misspelt_hook_is_named_with_the_nearest(cli, monkeypatch):
    path = add_plugin(monkeypatch, model(hook="register_model"))
    message = f"{path} implements register_model, which is no hook. Did you mean register_models?"
    assert message in cli(status=2).stderr


def test_a_hook_with_a_misspelt_argument_is_an_error(monkeypatch):
    add_plugin(monkeypatch, "import mlcore\n@mlcore.hookimpl\ndef run_finished(reslt): ...")
    with pytest.raises(mlcore.InputError, match=r"(?s)extra\.py.*reslt"):
        run()


def test_a_hook_that_raises_costs_no_result_and_no_other_hook(cli, monkeypatch):
    hooks = """
        import mlcore

        print("loading")

        @mlcore.hookimpl
        def run_finished(result):
            {}("saw " + result.name)

        @mlcore.hookimpl
        def sweep_finished(results):
            {}(f"saw {{len(results)}} results")
    """
    listening = add_plugin(monkeypatch, hooks.format("print", "print"), "listening")
    raising = add_plugin(monkeypatch, hooks.format(*["raise KeyError"] * 2), "raising")
    name_files(monkeypatch, listening, raising)
    done = cli("-m", "k=1,3", "tracking=none", "output=json")
    assert len(done.stdout.splitlines()) == len(stored_runs()) == 2
    assert {"saw k=1", "saw k=3", "saw 2 results"} <= set(done.stderr.splitlines())
    assert done.stderr.count("raising failed: KeyError") == 3
