import venv


def environment_in(parent):
    """A real, empty virtual environment. Calling it installs {path: text} and gives its folder."""
    folder = parent / "environment"
    venv.create(folder, symlinks=True)
    [site] = folder.glob("lib/python*/site-packages")

    def write(files):
        for name, text in files.items():
            (site / name).parent.mkdir(parents=True, exist_ok=True)
            (site / name).write_text(text)
        return folder

    return write
