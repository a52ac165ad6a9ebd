"""Prints MediaPipe's label for each photo. usage: run_mediapipe.py MODEL PIXELS.npy"""

import json
import sys

import mediapipe
import numpy as np

with mediapipe.tasks.vision.ImageClassifier.create_from_model_path(sys.argv[1]) as classifier:
    images = (mediapipe.Image(mediapipe.ImageFormat.SRGB, x) for x in np.load(sys.argv[2]))
    results = (classifier.classify(image).classifications[0] for image in images)
    print(json.dumps([result.categories[0].category_name for result in results]))
