// A quiz, each of whose questions says whether you were right, and then why.
import { make } from "./dom.js";
import { load, update } from "./store.js";

/** @param {HTMLFormElement[]} forms @param {() => void} onFinished */
export function startQuiz(forms, onFinished) {
  const onAnswer = () => {
    const answers = load()?.answers ?? {};
    if (forms.every((form) => (form.dataset.id ?? "") in answers)) onFinished();
  };
  for (const form of forms) startQuestion(form, onAnswer);
}

/** @param {HTMLFormElement} form @param {() => void} onAnswer */
function startQuestion(form, onAnswer) {
  const { id = "", right } = form.dataset;
  const [answer] = form.getElementsByTagName("details");
  const choices = [...form.getElementsByTagName("input")];
  // mdBook's buttons for copying code would otherwise submit the form, and take its Enter key.
  for (const button of form.getElementsByTagName("button")) button.type = "button";
  const verdict = make("strong", { role: "status" });
  const remark = make("small");
  const check = make("button", { class: "main" }, "Check");
  answer.before(make("p", { class: "check" }, check, verdict, " ", remark));
  answer.hidden = true;

  /** @param {HTMLInputElement} chosen */
  function judge(chosen) {
    chosen.checked = true;
    form.dataset.verdict = chosen.value === right ? "right" : "wrong";
    verdict.textContent = chosen.value === right ? "Right." : "Not that one.";
    answer.hidden = false;
    answer.open = true;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const chosen = choices.find((choice) => choice.checked);
    if (!chosen) return;
    judge(chosen);
    // The answer has been shown by now, so a second try does not count.
    update(({ answers }) => {
      answers[id] ??= { choice: chosen.value, is_right: chosen.value === right };
      if (answers[id].choice !== chosen.value)
        remark.textContent = "Your first answer is the one that counts.";
    });
    onAnswer();
  });
  form.addEventListener("change", () => {
    delete form.dataset.verdict;
    verdict.textContent = remark.textContent = "";
  });
  const remembered = load()?.answers[id]?.choice;
  const saved = choices.find((choice) => choice.value === remembered);
  if (saved) judge(saved);
}
