// Summarizes with an exported nsum model and libtorch alone.
//
//   summarize MODEL.pt WORDS < sentences.txt
//
// The input is UTF-8 with one sentence a line and a blank line between paragraphs.
// The output is each chosen sentence after its probability and a tab.

#include <c10/core/InferenceMode.h>
#include <torch/csrc/jit/serialization/import.h>

#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

int main(int argc, char* argv[]) try {
  if (argc != 3) {
    std::cerr << "usage: summarize MODEL.pt WORDS < sentences.txt\n";
    return 2;
  }
  c10::InferenceMode no_gradients;
  torch::jit::Module model = torch::jit::load(argv[1]);

  std::vector<std::string> sentences;
  c10::List<c10::List<std::string>> paragraphs;
  bool opens_paragraph = true;
  for (std::string line; std::getline(std::cin, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (!line.empty()) {
      if (opens_paragraph) paragraphs.push_back(c10::List<std::string>());
      paragraphs.get(paragraphs.size() - 1).push_back(line);
      sentences.push_back(line);
    }
    opens_paragraph = line.empty();
  }

  at::Tensor probabilities = model.forward({paragraphs}).toTensor();
  int64_t words = std::stoll(argv[2]);
  std::cout << std::fixed << std::setprecision(5);
  for (int64_t index : model.run_method("summarize", paragraphs, words).toIntVector()) {
    std::cout << probabilities[index].item<float>() << '\t' << sentences[index] << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << "summarize: " << error.what() << '\n';
  return 1;
}
