(** Routes: what a kernel does, said without any code, so that back ends can share it.

    A route is the list of the legs that a call runs through, with its loops unrolled. A leg goes
    from one named stop to another. It needs its [premises] of some named integers, changes its
    outputs, and keeps its [promises] about them. [leads] is the weakest precondition of a route. *)
From Coq Require Export String.
From Rung.Machine Require Export Micro.
From Rung.Algorithms Require Export Formula.
From Coq Require Export List.

(** The name of a variable or a stop. The index counts an array's elements, or a landmark's copies. *)
Inductive label := At (title : string) (index : nat).

Definition same_label (a b : label) : bool :=
  let '(At s i, At t j) := (a, b) in if String.eqb s t then Nat.eqb i j else false.

Lemma same_label_spec a b : reflect (a = b) (same_label a b).
Proof.
  destruct a as [s i], b as [t j]. cbn. destruct (String.eqb_spec s t), (Nat.eqb_spec i j); constructor; congruence.
Qed.

Definition among (xs : list label) (x : label) : bool := existsb (same_label x) xs.

Fixpoint labelled {A} (x : label) (entries : list (label * A)) : option A :=
  match entries with [] => None | (y, a) :: rest => if same_label x y then Some a else labelled x rest end.

Lemma labelled_in {A} x (a : A) entries : labelled x entries = Some a -> In (x, a) entries.
Proof.
  induction entries as [| [y b] rest IH]; [easy |]. cbn [labelled In].
  destruct (same_label_spec x y) as [-> |]; [intros [= ->] |]; auto.
Qed.

Definition valuation := label -> Z.

(** * Terms, over the integers *)

Inductive term :=
| Get (x : label)
| Lit (z : Z)
| Apply (op : operator) (a b : term)
| Floor (offset : N) (a : term)
| Part (offset width : N) (a : term)
| SignedPart (offset width : N) (a : term).

Fixpoint term_value (v : valuation) (t : term) : Z :=
  match t with
  | Get x => v x
  | Lit z => z
  | Apply op a b => operate op (term_value v a) (term_value v b)
  | Floor o a => term_value v a / pow2 o
  | Part o n a => bits o n (term_value v a)
  | SignedPart o n a => signed n (term_value v a / pow2 o)
  end.

Definition assigned (v : valuation) (assignment : label * term) : valuation :=
  fun x => if same_label x (fst assignment) then term_value v (snd assignment) else v x.

(** * Legs *)

(** Of a variable that is held in one piece. *)
Inductive premise :=
| Between (x : label) (low high : Z)
| Field (x : label) (offset width : N) (z : Z).

Definition premise_holds (v : valuation) (p : premise) : Prop :=
  match p with Between x low high => low <= v x <= high | Field x o n z => bits o n (v x) = z end.

Inductive promise :=
(** Each result is what the assignments, one after another, leave in it. *)
| Computes (assignments : list (label * term)) (results : list label)
(** [Var i] is the old value of the i-th given. *)
| Congruent (modulus : Z) (givens results : list label) (expected : list formula)
| Within (x : label) (low high : Z).

Definition Is (x : label) (t : term) : promise := Computes [(x, t)] [x].

Definition promise_holds (v v' : valuation) (p : promise) : Prop :=
  match p with
  | Computes assignments results => Forall (fun x => v' x = fold_left assigned assignments v x) results
  | Congruent m givens results expected =>
      Forall2 (congruent m) (map v' results) (map (evaluate (map v givens)) expected)
  | Within x low high => low <= v' x <= high
  end.

Lemma Is_holds v v' x t : promise_holds v v' (Is x t) <-> v' x = term_value v t.
Proof.
  cbn. rewrite Forall_cons_iff. unfold assigned. cbn [fst snd].
  destruct (same_label_spec x x); [| easy]. intuition constructor.
Qed.

(** A case split on secrets, for some of a leg's outputs. One case must apply. The forks of a leg
    are split apart from each other, so four lanes cost four times one lane, not its fourth power. *)
Record fork := {
  reads : list label;  (* the variables whose bounds the cases rest on *)
  writes : list label;
  cases : list (list premise * list promise)
}.

Record leg := {
  departure : label;
  arrival : label;
  premises : list premise;  (* they must decide every branch and address *)
  changes : list label;  (* besides what the forks write *)
  promises : list promise;
  forks : list fork
}.

Definition changed (l : leg) : list label := changes l ++ flat_map writes (forks l).

Definition applies (v : valuation) (case : list premise * list promise) : Prop := Forall (premise_holds v) (fst case).

Definition enabled (l : leg) (v : valuation) : Prop :=
  Forall (premise_holds v) (premises l) /\ Forall (fun f => Exists (applies v) (cases f)) (forks l).

Definition fork_holds (v v' : valuation) (f : fork) : Prop :=
  forall case, In case (cases f) -> applies v case -> Forall (promise_holds v v') (snd case).

(** A variable keeps its value even where the code no longer holds it. *)
Record effect (l : leg) (v v' : valuation) : Prop := {
  unchanged : forall x, among (changed l) x = false -> v' x = v x;
  promised : Forall (promise_holds v v') (promises l);
  forked : Forall (fork_holds v v') (forks l)
}.

(** * Routes *)

Fixpoint leads (route : list leg) (v : valuation) (Q : valuation -> Prop) : Prop :=
  match route with
  | [] => Q v
  | l :: rest => enabled l v /\ forall v', effect l v v' -> leads rest v' Q
  end.

Lemma leads_weaken route (R Q : valuation -> Prop) : (forall v, R v -> Q v) -> forall v, leads route v R ->
  leads route v Q.
Proof. intros HRQ. induction route as [| l rest IH]; cbn; [assumption |]. intros v [Hl Hrest]. auto. Qed.

Lemma leads_app first second Q : forall v, leads first v (fun v' => leads second v' Q) -> leads (first ++ second) v Q.
Proof. induction first as [| l rest IH]; cbn; [auto |]. intros v [Hl Hrest]. auto. Qed.

Lemma leads_then first second (R Q : valuation -> Prop) v :
  leads first v R -> (forall v', R v' -> leads second v' Q) -> leads (first ++ second) v Q.
Proof. intros Hfirst Hsecond. apply leads_app. now apply (leads_weaken _ R). Qed.

(** [invariant i] holds after i rounds. *)
Lemma leads_loop (invariant : nat -> valuation -> Prop) (round : nat -> list leg) n v : invariant O v ->
  (forall i v, (i < n)%nat -> invariant i v -> leads (round i) v (invariant (S i))) ->
  leads (flat_map round (seq 0 n)) v (invariant n).
Proof.
  intros Hfirst. induction n as [| n IH]; intros Hround; [assumption |].
  rewrite seq_S, flat_map_app. cbn [flat_map Nat.add]. rewrite app_nil_r.
  apply (leads_then _ _ (invariant n)); auto.
Qed.

Lemma map_flat_map {A B C} (f : B -> C) (g : A -> list B) l : map f (flat_map g l) = flat_map (fun a => map f (g a)) l.
Proof. induction l as [| a l IH]; cbn; [easy |]. now rewrite map_app, IH. Qed.

(** What no leg changes stays as it is, and needs no place in an invariant. *)
Lemma leads_keeps route Q : forall v, leads route v Q ->
  leads route v (fun v' => Q v' /\ forall x, forallb (fun l => negb (among (changed l) x)) route = true -> v' x = v x).
Proof.
  induction route as [| l rest IH]; cbn [leads]; [auto |]. intros v [Hl Hrest]. split; [assumption |].
  intros v1 Heffect. eapply leads_weaken; [| apply IH, Hrest, Heffect]. intros v2 [HQ Hsame]. split; [assumption |].
  intros x [Hhere%negb_true_iff Hlater]%andb_true_iff. rewrite (Hsame x Hlater). now apply Heffect.
Qed.
