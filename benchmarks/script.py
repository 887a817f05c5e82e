"""The program that mlcore replaces: Hydra, scikit-learn and MLflow, used competently."""

import gzip
from pathlib import Path

import hydra
import mlflow
import numpy as np
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig
from sklearn.datasets import load_iris
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

ConfigStore.instance().store("config", {"k": 5, "seed": 0, "mnist": None})


def read(folder: str, part: str) -> tuple[np.ndarray, np.ndarray]:
    images, labels = (
        gzip.decompress(Path(folder, f"{part}-{name}-ubyte.gz").read_bytes())
        for name in ("images-idx3", "labels-idx1")
    )
    X = np.frombuffer(images, np.uint8, offset=16).reshape(-1, 784)
    return X, np.frombuffer(labels, np.uint8, offset=8)


@hydra.main(version_base="1.3", config_name="config")
def main(config: DictConfig) -> None:
    if config.mnist:
        (X_train, y_train), (X_test, y_test) = (read(config.mnist, p) for p in ("train", "t10k"))
    else:
        X, y = load_iris(return_X_y=True)
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=config.seed)
    model = KNeighborsClassifier(config.k, n_jobs=-1 if config.mnist else None)
    predicted = model.fit(X_train.astype(np.float32), y_train).predict(X_test.astype(np.float32))
    file = Path(HydraConfig.get().runtime.output_dir, "predictions.txt")
    np.savetxt(file, predicted, "%d")
    mlflow.set_tracking_uri("sqlite:///mlflow.db")
    with mlflow.start_run():
        mlflow.log_params(dict(config))
        f1 = f1_score(y_test, predicted, average="macro")
        mlflow.log_metrics({"accuracy": accuracy_score(y_test, predicted), "f1_macro": f1})
        mlflow.log_artifact(str(file))
    print(file)


if __name__ == "__main__":
    main()
