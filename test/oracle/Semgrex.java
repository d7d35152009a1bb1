// Runs CoreNLP's Semgrex through its public API. Arguments: a CoNLL-U file, "basic", "enhanced" or "stream", and patterns.
// Each match is a line: the pattern's number, the sentence's number, the first word, then name=value for each name.
import edu.stanford.nlp.ling.CoreAnnotations;
import edu.stanford.nlp.pipeline.Annotation;
import edu.stanford.nlp.pipeline.CoNLLUReader;
import edu.stanford.nlp.semgraph.SemanticGraphCoreAnnotations;
import edu.stanford.nlp.semgraph.semgrex.SemgrexMatch;
import edu.stanford.nlp.semgraph.semgrex.SemgrexPattern;
import edu.stanford.nlp.trees.ud.CoNLLUDocumentReader;
import edu.stanford.nlp.util.CoreMap;
import java.io.BufferedOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

public class Semgrex {
  public static void main(String[] args) throws Exception {
    if (args[1].equals("stream")) {
      stream(args[0], SemgrexPattern.compile(args[2]));
      return;
    }
    List<CoreMap> sentences = new ArrayList<>();
    for (Annotation document : new CoNLLUReader().readCoNLLUFile(args[0])) {
      sentences.addAll(document.get(CoreAnnotations.SentencesAnnotation.class));
    }
    Map<CoreMap, Integer> numbers = new IdentityHashMap<>();
    for (CoreMap sentence : sentences) {
      numbers.put(sentence, numbers.size());
      if (args[1].equals("basic")) continue;
      var graph = sentence.get(SemanticGraphCoreAnnotations.EnhancedDependenciesAnnotation.class);
      sentence.set(SemanticGraphCoreAnnotations.BasicDependenciesAnnotation.class, graph);
    }
    try (PrintStream out = new PrintStream(new BufferedOutputStream(System.out), false, "UTF-8")) {
      for (int place = 2; place < args.length; place++) {
        try {
          for (var found : SemgrexPattern.compile(args[place]).matchSentences(sentences, false)) {
            for (SemgrexMatch match : found.second()) {
              out.println((place - 2) + " " + numbers.get(found.first()) + " " + describe(match));
            }
          }
        } catch (RuntimeException | Error refusal) {
          out.println((place - 2) + " refused");
        }
      }
    }
  }

  /** For timing. CoreNLP's other reader holds one sentence at a time, and is much the faster of the two. */
  static void stream(String file, SemgrexPattern pattern) throws Exception {
    var graphs = new CoNLLUDocumentReader().getIterator(Files.newBufferedReader(Path.of(file)));
    try (PrintStream out = new PrintStream(new BufferedOutputStream(System.out), false, "UTF-8")) {
      for (int number = 0; graphs.hasNext(); number++) {
        var matcher = pattern.matcher(graphs.next().first());
        while (matcher.find()) out.println("0 " + number + " " + describe(new SemgrexMatch(pattern, matcher)));
      }
    }
  }

  static String describe(SemgrexMatch match) {
    TreeSet<String> parts = new TreeSet<>();
    for (String name : match.getNodeNames()) parts.add(name + "=" + match.getNode(name).index());
    for (String name : match.getRelationNames()) parts.add(name + "=" + match.getRelnString(name));
    return (match.getMatch().index() + " " + String.join(" ", parts)).trim();
  }
}
