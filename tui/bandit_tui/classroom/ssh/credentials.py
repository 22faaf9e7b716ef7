"""The server's own key, and the keys of those who may teach."""

import os
from pathlib import Path

import asyncssh

from bandit_engine.core import BanditError
from bandit_engine.environments import user_path


def host_key(path: Path) -> asyncssh.SSHKey:
    """Return the server's private key. It is made only once, so students' ssh trusts it again."""
    try:
        if not path.exists():
            draft = path.with_suffix(f".{os.getpid()}")
            draft.touch(0o600)
            draft.write_bytes(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
            draft.rename(path)
        path.chmod(0o600)
        return asyncssh.read_private_key(path)
    except OSError as error:
        raise BanditError(f"Can't use the host key {path}: {error.strerror}.") from None
    except ValueError:
        raise BanditError(f"The host key {path} is damaged. Move it away for a new one.") from None


def teacher_keys(path: Path) -> asyncssh.SSHAuthorizedKeys:
    try:
        return asyncssh.read_authorized_keys(str(user_path(path)))
    except OSError as error:
        raise BanditError(f"Can't read the teacher's keys in {path}: {error.strerror}.") from None
    except ValueError:
        raise BanditError(
            f"{path} holds no public key. Give a file like ~/.ssh/id_ed25519.pub."
        ) from None
