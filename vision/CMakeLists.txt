add_folder_library(vision common OpenCV::imgproc media OpenCV::dnn Tesseract::Tesseract gomp)
add_resource_folder(vision/models)
