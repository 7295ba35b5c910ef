"""`make reference` writes this file from `__init__.py`, so do not edit it."""

from typing import Any

from firstwords.agents.caregivers.caregiver import Caregiver as Caregiver
from firstwords.agents.caregivers.checks import check_caregiver as check_caregiver
from firstwords.agents.caregivers.follow_in import FollowIn as _FollowIn
from firstwords.agents.caregivers.policy import Policy as Policy
from firstwords.agents.caregivers.policy import Scripted as _Scripted
from firstwords.agents.caregivers.policy import Turn as Turn
from firstwords.agents.caregivers.repeat_errors import RepeatErrors as _RepeatErrors
from firstwords.agents.caregivers.scaffold import Scaffold as _Scaffold
from firstwords.agents.checks import check_memory as check_memory
from firstwords.agents.ears.hearing import as_heard as as_heard
from firstwords.agents.infants.gaze import Gaze as Gaze
from firstwords.agents.infants.seconds import ListeningSeconds as ListeningSeconds
from firstwords.agents.infants.seconds import SwitchSeconds as SwitchSeconds
from firstwords.agents.learner import Learner as Learner
from firstwords.agents.memories.competition import Competition as _Competition
from firstwords.agents.memories.contingency import Contingency as _Contingency
from firstwords.agents.memories.delta import Delta as _Delta
from firstwords.agents.memories.episodic import Episodic as _Episodic
from firstwords.agents.memories.fazly import Fazly as _Fazly
from firstwords.agents.memories.isa import ISA as _ISA
from firstwords.agents.memories.kachergis import Kachergis as _Kachergis
from firstwords.agents.memories.kalman import Kalman as _Kalman
from firstwords.agents.memories.nmf import NMF as _NMF
from firstwords.agents.memories.ppmi import PPMI as _PPMI
from firstwords.agents.memories.propose_but_verify import ProposeButVerify as _ProposeButVerify
from firstwords.agents.memories.pursuit import Pursuit as _Pursuit
from firstwords.agents.memories.ri import RI as _RI
from firstwords.agents.memories.segmenters.phocus import Phocus as _Phocus
from firstwords.agents.memories.segmenters.puddle import Puddle as _Puddle
from firstwords.agents.memories.segmenters.segmenter import Segmenter as _Segmenter
from firstwords.agents.memories.segmenters.transitions import Transitions as _Transitions
from firstwords.agents.memories.svd import SVD as _SVD
from firstwords.agents.memories.tally import Tally as _Tally
from firstwords.agents.memory import Columns as Columns
from firstwords.agents.memory import CueTrust as CueTrust
from firstwords.agents.memory import Familiarity as Familiarity
from firstwords.agents.memory import KeywordActivations as KeywordActivations
from firstwords.agents.memory import KeywordScores as KeywordScores
from firstwords.agents.memory import Memory as Memory
from firstwords.agents.memory import SoundVectors as SoundVectors
from firstwords.agents.memory import WordBoundaries as WordBoundaries
from firstwords.agents.memory import WordVectors as WordVectors
from firstwords.agents.saving import load_learner as load_learner
from firstwords.agents.saving import save_learner as save_learner
from firstwords.encoders.basics.describing import Label as Label
from firstwords.encoders.basics.errors import InputError as InputError
from firstwords.encoders.basics.settings import Settings as Settings
from firstwords.encoders.corpora.joining.joined import Joined as _Joined
from firstwords.encoders.corpora.looks import Looks as _Looks
from firstwords.encoders.corpora.phonemic.wordseg import PhonemeText as _PhonemeText
from firstwords.encoders.corpora.reader import CorpusOptions as CorpusOptions
from firstwords.encoders.corpora.reader import Reader as Reader
from firstwords.encoders.corpora.reader import TextOptions as TextOptions
from firstwords.encoders.corpora.split import Split as Split
from firstwords.encoders.corpora.spoken.acorns import Acorns as _Acorns
from firstwords.encoders.corpora.spoken.annotated import Annotated as _Annotated
from firstwords.encoders.corpora.spoken.recordings import Recordings as _Recordings
from firstwords.encoders.corpora.spoken.synthetic_speech import SyntheticSpeech as _SyntheticSpeech
from firstwords.encoders.corpora.spoken.units import Units as _Units
from firstwords.encoders.corpora.synthetic_scenes import SyntheticScenes as _SyntheticScenes
from firstwords.encoders.corpora.transcribed.chat import Chat as _Chat
from firstwords.encoders.corpora.transcribed.childes_db import ChildesDb as _ChildesDb
from firstwords.encoders.corpora.transcribed.conllu import Conllu as _Conllu
from firstwords.encoders.corpora.transcribed.synthetic_children import SyntheticChildren as _SyntheticChildren
from firstwords.encoders.corpora.transcribed.synthetic_text import SyntheticText as _SyntheticText
from firstwords.encoders.corpora.transcribed.text import Text as _Text
from firstwords.encoders.corpora.trials import Trials as _Trials
from firstwords.encoders.corpus import Corpus as Corpus
from firstwords.encoders.encoder import Encoder as Encoder
from firstwords.encoders.encoder import Encoding as Encoding
from firstwords.encoders.speech.hac import FitOn as FitOn
from firstwords.encoders.speech.hac import Hac as _Hac
from firstwords.encoders.speech.mfcc import Mfcc as Mfcc
from firstwords.encoders.speech.own_features import OwnFeatures as OwnFeatures
from firstwords.encoders.speech.pretrained import Pretrained as Pretrained
from firstwords.encoders.symbols import Symbols as Symbols
from firstwords.encoders.tokens import Tokens as _Tokens
from firstwords.encoders.utterance import Utterance as Utterance
from firstwords.encoders.visual import VisualOptions as VisualOptions
from firstwords.simulation.fitting.runner import fit as fit
from firstwords.simulation.folders.fits import Fit as Fit
from firstwords.simulation.folders.fits import load_fit as load_fit
from firstwords.simulation.folders.results import Results as Results
from firstwords.simulation.folders.results import compare as compare
from firstwords.simulation.folders.results import load_results as load_results
from firstwords.simulation.folders.results import power as power
from firstwords.simulation.folders.writing import RunsFailed as RunsFailed
from firstwords.simulation.model.simulation import Simulation as Simulation
from firstwords.simulation.probes.children.norms import Norms as _Norms
from firstwords.simulation.probes.children.production import Production as _Production
from firstwords.simulation.probes.columns.clusters import Clusters as _Clusters
from firstwords.simulation.probes.columns.concepts import Concepts as _Concepts
from firstwords.simulation.probes.columns.drift import Drift as _Drift
from firstwords.simulation.probes.columns.keyword_columns import KeywordColumns as _KeywordColumns
from firstwords.simulation.probes.columns.regression import Regression as _Regression
from firstwords.simulation.probes.columns.specificity import Specificity as _Specificity
from firstwords.simulation.probes.lab.head_turn import HeadTurn as _HeadTurn
from firstwords.simulation.probes.lab.looking import Looking as _Looking
from firstwords.simulation.probes.lab.switch import Switch as _Switch
from firstwords.simulation.probes.meanings.categories import Categories as _Categories
from firstwords.simulation.probes.meanings.neighbours import Neighbours as _Neighbours
from firstwords.simulation.probes.meanings.vectors import Vectors as _Vectors
from firstwords.simulation.probes.meanings.word_drift import WordDrift as _WordDrift
from firstwords.simulation.probes.probe import ItemOptions as ItemOptions
from firstwords.simulation.probes.probe import Measure as Measure
from firstwords.simulation.probes.probe import Moment as Moment
from firstwords.simulation.probes.probe import Probe as Probe
from firstwords.simulation.probes.probe import ProbeOptions as ProbeOptions
from firstwords.simulation.probes.recognition.accuracy import Accuracy as _Accuracy
from firstwords.simulation.probes.recognition.acquisition import Acquisition as _Acquisition
from firstwords.simulation.probes.recognition.forced_choice import ForcedChoice as _ForcedChoice
from firstwords.simulation.probes.recognition.locate import Locate as _Locate
from firstwords.simulation.probes.recognition.vocabulary import Vocabulary as _Vocabulary
from firstwords.simulation.probes.scenes.lexicon import Lexicon as _Lexicon
from firstwords.simulation.probes.scenes.trust import Trust as _Trust
from firstwords.simulation.probes.sounds.discrimination import Discrimination as _Discrimination
from firstwords.simulation.probes.sounds.segmentation import Segmentation as _Segmentation
from firstwords.simulation.results.displays import HeatMap as HeatMap
from firstwords.simulation.results.displays import LinePlot as LinePlot
from firstwords.simulation.results.displays import Listing as Listing
from firstwords.simulation.results.displays import MeasurePlot as MeasurePlot
from firstwords.simulation.results.displays import MeasureTable as MeasureTable
from firstwords.simulation.results.displays import NetworkPlot as NetworkPlot
from firstwords.simulation.results.displays import ScatterPlot as ScatterPlot
from firstwords.simulation.results.quantity import Quantity as Quantity
from firstwords.simulation.running.runner import run as run
from firstwords.simulation.running.runner import simulate as simulate
from firstwords.simulation.scenario.scenario import Scenario as Scenario
from firstwords.simulation.scenario.scenario import load_scenario as load_scenario
from firstwords.simulation.scenario.vary import Draw as Draw
from firstwords.simulation.schedules.schedule import Role as Role
from firstwords.simulation.schedules.schedule import Schedule as Schedule
from firstwords.simulation.schedules.schedule import Spacing as Spacing
from firstwords.simulation.schedules.schedule import Stage as Stage
from firstwords.simulation.statistics.hypothesis import Hypothesis as Hypothesis
from firstwords.simulation.statistics.kinds.best import Best as _Best
from firstwords.simulation.statistics.kinds.contrast import Contrast as _Contrast
from firstwords.simulation.statistics.kinds.trend import Trend as _Trend
from firstwords.simulation.statistics.kinds.trend_difference import TrendDifference as _TrendDifference

__version__: str

class FollowIn(_FollowIn):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Scripted(_Scripted):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class RepeatErrors(_RepeatErrors):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Scaffold(_Scaffold):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Competition(_Competition):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Contingency(_Contingency):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Delta(_Delta):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Episodic(_Episodic):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Fazly(_Fazly):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class ISA(_ISA):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Kachergis(_Kachergis):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Kalman(_Kalman):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class NMF(_NMF):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class PPMI(_PPMI):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class ProposeButVerify(_ProposeButVerify):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Pursuit(_Pursuit):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class RI(_RI):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Phocus(_Phocus):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Puddle(_Puddle):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Segmenter(_Segmenter):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Transitions(_Transitions):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class SVD(_SVD):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Tally(_Tally):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Joined(_Joined):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Looks(_Looks):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class PhonemeText(_PhonemeText):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Acorns(_Acorns):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Annotated(_Annotated):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Recordings(_Recordings):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class SyntheticSpeech(_SyntheticSpeech):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Units(_Units):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class SyntheticScenes(_SyntheticScenes):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Chat(_Chat):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class ChildesDb(_ChildesDb):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Conllu(_Conllu):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class SyntheticChildren(_SyntheticChildren):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class SyntheticText(_SyntheticText):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Text(_Text):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Trials(_Trials):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Hac(_Hac):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Tokens(_Tokens):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Norms(_Norms):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Production(_Production):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Clusters(_Clusters):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Concepts(_Concepts):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Drift(_Drift):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class KeywordColumns(_KeywordColumns):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Regression(_Regression):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Specificity(_Specificity):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class HeadTurn(_HeadTurn):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Looking(_Looking):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Switch(_Switch):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Categories(_Categories):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Neighbours(_Neighbours):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Vectors(_Vectors):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class WordDrift(_WordDrift):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Accuracy(_Accuracy):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Acquisition(_Acquisition):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class ForcedChoice(_ForcedChoice):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Locate(_Locate):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Vocabulary(_Vocabulary):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Lexicon(_Lexicon):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Trust(_Trust):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Discrimination(_Discrimination):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Segmentation(_Segmentation):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Best(_Best):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Contrast(_Contrast):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class Trend(_Trend):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...

class TrendDifference(_TrendDifference):
    def __init__(self, *arguments: Any, **options: Any) -> None: ...
